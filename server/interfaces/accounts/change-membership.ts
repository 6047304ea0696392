import { changeSettings, previewSettings, type SettingsHost } from "../../catalog/change-settings.ts";
import type { Draft } from "../../catalog/draft.ts";
import { credentialsIssuedBy, revokeCredential } from "../../delivery/channels/credentials.ts";
import {
  changeMember,
  endsWhatTheyMade,
  type MemberChange,
  withdrawalsOf,
} from "../../identity/accounts/change-member.ts";
import type { Scope } from "../../identity/tenants/scope.ts";

type Withdrawals = Awaited<ReturnType<typeof withdrawalsOf>>;
type Credentials = ReturnType<typeof credentialsIssuedBy>;

function credentialsEnding(draft: Draft, { member }: Withdrawals, { role }: MemberChange): Credentials {
  return member.role !== role && endsWhatTheyMade(role) ? credentialsIssuedBy(draft, member.email) : [];
}

/** What a change of role or a removal would take away, channel credentials included. */
export async function previewMembership(
  host: SettingsHost,
  scope: Scope,
  change: MemberChange,
): Promise<Withdrawals & { credentials: Credentials }> {
  const withdrawals = await withdrawalsOf(host, host.prisma, scope, change);
  const credentials = await previewSettings(host, scope, (draft) => credentialsEnding(draft, withdrawals, change));
  return { ...withdrawals, credentials };
}

/** Credentials are part of their channel's settings, so the member is changed within a change of settings. */
export async function changeMembership(
  host: SettingsHost,
  scope: Scope,
  { keepCredentials = [], ...change }: MemberChange & { keepTokens?: string[]; keepCredentials?: string[] },
): Promise<void> {
  const withdrawals = await withdrawalsOf(host, host.prisma, scope, change);
  const revoke = (draft: Draft): void => {
    for (const { id, channel } of credentialsEnding(draft, withdrawals, change))
      if (!keepCredentials.includes(id)) revokeCredential(draft, channel, id);
  };
  await changeSettings(host, scope, revoke, (transaction) => changeMember(host, transaction, scope, change));
}
