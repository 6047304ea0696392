import { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { Description } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { EndpointSettings } from "../../catalog/settings/endpoint.ts";
import { Grant } from "../../identity/tenants/grants.ts";
import { isoTime } from "../../platform/clock.ts";
import { Refusal } from "../../platform/errors.ts";
import { digestOf, randomId, randomSecret, type Vault } from "../../platform/secrets.ts";
import { type Channel, requireType } from "./find-channels.ts";

const MAX_CREDENTIALS = 100;
/** It names the receiver's tenant and channel, so that a transfer needs no search. */
const CREDENTIAL_FORM = /^sbc_(\d{1,9})_(\d{1,9})_[\w-]{43}$/;

/** What a receiver keeps of a credential that it issued. */
export interface Credential {
  id: string;
  digest: string;
  queues: string[];
  description: string;
  createdAt: string;
  /** The address of the person who issued it, or who made the token that did. Version 0.1.0 did not record it. */
  createdBy?: string;
}

export const CredentialInput = ManagerRef.extend({
  queues: z
    .array(Grant.shape.queues)
    .min(1)
    .max(100)
    .describe("The queues that it may reach, as QUEUE or QUEUE@MANAGER, in which * stands for anything."),
  description: Description,
});

export const PairingInput = ManagerRef.extend({
  url: EndpointSettings.shape.url.describe("Where the receiver's installation is served."),
  credential: z.string().trim().regex(CREDENTIAL_FORM, "must be a credential that the receiver issued: sbc_…"),
});
export type Pairing = Pick<z.infer<typeof PairingInput>, "url" | "credential">;

const opened = new WeakMap<Entry<"channel">, Credential[]>();

export function credentialsOf(vault: Vault, channel: Entry<"channel">): Credential[] {
  if (channel.sealed === null || channel.settings.type !== "receiver") return [];
  const credentials = opened.get(channel) ?? vault.open<Credential[]>(channel.sealed);
  opened.set(channel, credentials);
  return credentials;
}

export function credentialsIssuedBy(draft: Draft, email: string): (Credential & { channel: ManagerRef })[] {
  return draft.all("channel").flatMap((channel) =>
    credentialsOf(draft.vault, channel)
      .filter(({ createdBy }) => createdBy === email)
      .map((credential) => ({ ...credential, channel: { name: channel.name, manager: channel.manager } })),
  );
}

export function pairingOf(vault: Vault, { sealed, settings }: Entry<"channel">): Pairing | undefined {
  return sealed !== null && settings.type === "sender" ? vault.open<Pairing>(sealed) : undefined;
}

export function receiverNamedBy(secret: string): { tenantId: number; id: number } | undefined {
  const [, tenantId, id] = CREDENTIAL_FORM.exec(secret) ?? [];
  return id ? { tenantId: Number(tenantId), id: Number(id) } : undefined;
}

/** The secret is in the answer, and nowhere else. */
export function issueCredential(
  draft: Draft,
  stored: Channel,
  { queues, description }: z.infer<typeof CredentialInput>,
): Credential & { credential: string } {
  const receiver = requireType(draft.get("channel", stored), "receiver");
  const others = credentialsOf(draft.vault, receiver);
  if (others.length >= MAX_CREDENTIALS)
    throw new Refusal("conflict", `A receiver can have ${MAX_CREDENTIALS} credentials. Revoke one first.`);
  const secret = randomSecret(`sbc_${stored.tenantId}_${stored.id}`);
  const { actor } = draft.scope;
  const issued = {
    ...{ id: randomId("cred"), digest: digestOf(secret), queues, description },
    ...{ createdAt: isoTime(draft.now), createdBy: actor.createdBy ?? actor.name },
  };
  draft.put("channel", receiver, receiver.settings, draft.vault.seal([...others, issued]));
  return { ...issued, credential: secret };
}

export function revokeCredential(draft: Draft, ref: ManagerRef, id: string): void {
  const receiver = draft.get("channel", ref);
  const all = credentialsOf(draft.vault, receiver);
  const kept = all.filter((credential) => credential.id !== id);
  if (kept.length === all.length) throw new Refusal("not_found", `The channel "${ref.name}" has no credential ${id}.`);
  draft.put("channel", ref, receiver.settings, draft.vault.seal(kept));
}

/** Without a pairing, the sender looks for its receiver in its own tenant again. */
export function setPairing(draft: Draft, ref: ManagerRef, pairing: Pairing | null): void {
  const { settings } = requireType(draft.get("channel", ref), "sender");
  draft.put(
    "channel",
    ref,
    settings,
    pairing && draft.vault.seal({ url: pairing.url, credential: pairing.credential }),
  );
}
