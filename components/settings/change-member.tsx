"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { isAccessKeyId } from "../../common/access-key-id.ts";
import type { Role } from "../../server/identity/tenants/grants.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Checkbox } from "../ui/checkbox.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { pluralise } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Select } from "../ui/select.tsx";
import { useForm } from "../ui/use-form.ts";
import { meanings } from "./invite-member.tsx";
import { grantsOf, lastUseOf, publicPartOf } from "./token-table.tsx";

type Withdrawals = Outputs["accounts"]["members"]["withdrawals"];

/** With no role, a removal. */
export interface MemberChange {
  id: string;
  role: Role | null;
}

const abilities: Record<Withdrawals["permissions"][number], string> = {
  send: "send messages",
  peek: "read anything",
  receive: "receive messages",
  manage: "change settings",
  delegate: "make tokens and access keys",
  admin: "manage members, others' tokens and the audit log",
  own: "make owners or delete the tenant",
};

function Losses({ permissions, invitations, role }: Withdrawals & Pick<MemberChange, "role">): ReactNode {
  if (permissions.length === 0) return <p>Nothing is withdrawn.</p>;
  return (
    <>
      {role && (
        <div>
          <p>They can no longer:</p>
          <ul className="list-disc pl-5">
            {permissions.map((permission) => (
              <li key={permission}>{abilities[permission]}</li>
            ))}
          </ul>
        </div>
      )}
      {invitations.length > 0 && (
        <p className="wrap-anywhere">
          This withdraws {pluralise(invitations.length, "open invitation")}:{" "}
          {invitations.map(({ email }) => email).join(", ")}.
        </p>
      )}
    </>
  );
}

interface KeepChoiceProps {
  legend: string;
  items: { id: string; name: string; hint: ReactNode }[];
  value: string[];
  onChange: (kept: string[]) => void;
}

function KeepChoice({ legend, items, value: kept, onChange }: KeepChoiceProps): ReactNode {
  if (items.length === 0) return null;
  return (
    <fieldset className="min-w-0 space-y-3">
      <legend className="font-medium">{legend}</legend>
      <p className="text-muted">
        Each is revoked, unless you keep it for a program that needs it. They may still have a copy of one that you
        keep.
      </p>
      {items.map(({ id, name, hint }) => (
        <Field key={id} inline label={`Keep ${name}`} hint={hint} className="wrap-anywhere">
          <Checkbox
            value={kept.includes(id)}
            onChange={(keep) => onChange(keep ? [...kept, id] : kept.filter((other) => other !== id))}
          />
        </Field>
      ))}
    </fieldset>
  );
}

function tokenItem(token: Withdrawals["tokens"][number]): KeepChoiceProps["items"][number] {
  const hint = (
    <>
      {publicPartOf(token)} · {grantsOf(token)} · Last used: {lastUseOf(token)}
      {token.descendants > 0 &&
        ` · Kept or revoked with it: ${pluralise(token.descendants, "token or key", "tokens or keys")} that it made`}
    </>
  );
  return { id: token.id, name: token.name, hint };
}

function countWithDescendants(tokens: Withdrawals["tokens"]): string {
  const count = tokens.reduce((sum, { descendants }) => sum + 1 + descendants, 0);
  const onlyTokens = count === tokens.length && !tokens.some(({ id }) => isAccessKeyId(id));
  return onlyTokens ? pluralise(count, "token") : pluralise(count, "access key", "tokens or keys");
}

function credentialItem({
  id,
  description,
  channel,
}: Withdrawals["credentials"][number]): KeepChoiceProps["items"][number] {
  const hint = `Without it, the sender that uses it cannot reach ${channel.name} on ${channel.manager}, and its messages wait.`;
  return { id, name: description || id, hint };
}

interface ChangeMemberProps extends MemberChange {
  roles: Role[];
  onClose: () => void;
}

/** Shows what a change of role or a removal withdraws, and makes it once that has been seen. */
export function ChangeMember({ id, role: proposed, roles, onClose }: ChangeMemberProps): ReactNode {
  const api = useTRPC().accounts.members;
  const [role, choose] = useState(proposed);
  const query = useQuery(api.withdrawals.queryOptions({ id, role }, { gcTime: 0, placeholderData: keepPreviousData }));
  const setRole = useAction(api.setRole.mutationOptions(), { success: "Role changed" });
  const remove = useAction(api.remove.mutationOptions(), { success: "Member removed" });
  const [kept, keep] = useState<string[]>([]);
  const { tokens = [], credentials = [] } = query.data ?? {};
  const keptOf = (items: { id: string }[]): string[] => items.map((it) => it.id).filter((it) => kept.includes(it));
  const change = { id, keepTokens: keptOf(tokens), keepCredentials: keptOf(credentials) };
  const form = useForm({}, async () => {
    await (role ? setRole.submit({ ...change, role }) : remove.submit(change));
    onClose();
  });
  const revoked = tokens.filter((it) => !kept.includes(it.id));
  const revokedCredentials = credentials.length - change.keepCredentials.length;
  const ending = [
    ...(revoked.length > 0 ? [countWithDescendants(revoked)] : []),
    ...(revokedCredentials > 0 ? [pluralise(revokedCredentials, "credential")] : []),
  ];
  const verb = role ? `Make ${role}` : "Remove member";
  // Nothing is confirmed unseen: until the list is here the button waits, and if it failed the button asks again.
  const submission = {
    problem: form.problem,
    pending: form.pending || query.isPending || query.isPlaceholderData,
    submit: query.isError ? async () => void (await query.refetch()) : form.submit,
  };
  return (
    <Form
      form={submission}
      submitLabel={ending.length > 0 ? `${verb} and revoke ${ending.join(" and ")}` : verb}
      destructive={Boolean(query.data?.permissions.length)}
      onCancel={onClose}
    >
      {role && (
        <Field label="New role" name="role" hint={meanings[role]}>
          <Select options={roles} value={role} onChange={choose} />
        </Field>
      )}
      <QueryBoundary query={query}>
        {(withdrawals) => (
          <>
            <Losses {...withdrawals} role={role} />
            <KeepChoice
              legend="Tokens and access keys that they made"
              items={tokens.map(tokenItem)}
              value={kept}
              onChange={keep}
            />
            <KeepChoice
              legend="Channel credentials that they issued"
              items={credentials.map(credentialItem)}
              value={kept}
              onChange={keep}
            />
          </>
        )}
      </QueryBoundary>
    </Form>
  );
}
