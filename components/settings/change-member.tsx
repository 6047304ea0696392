"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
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
import { grantsOf, lastUseOf } from "./tokens.tsx";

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

interface TokenChoiceProps extends Pick<Withdrawals, "tokens"> {
  value: string[];
  onChange: (kept: string[]) => void;
}

function TokenChoice({ tokens, value: kept, onChange }: TokenChoiceProps): ReactNode {
  return (
    <fieldset className="min-w-0 space-y-3">
      <legend className="font-medium">API tokens that they made</legend>
      <p className="text-muted">
        Each is revoked, unless you keep it for a program that needs it. They may still have a copy of one that you
        keep.
      </p>
      {tokens.map((token) => {
        const hint = (
          <>
            sbx_…{token.lastFour} · {grantsOf(token)} · Last used: {lastUseOf(token)}
          </>
        );
        return (
          <Field key={token.id} inline label={`Keep ${token.name}`} hint={hint} className="wrap-anywhere">
            <Checkbox
              value={kept.includes(token.id)}
              onChange={(keep) => onChange(keep ? [...kept, token.id] : kept.filter((id) => id !== token.id))}
            />
          </Field>
        );
      })}
    </fieldset>
  );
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
  const tokens = query.data?.tokens ?? [];
  const keepTokens = tokens.map((token) => token.id).filter((tokenId) => kept.includes(tokenId));
  const form = useForm({}, async () => {
    await (role ? setRole.submit({ id, role, keepTokens }) : remove.submit({ id, keepTokens }));
    onClose();
  });
  const ending = tokens.length - keepTokens.length;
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
      submitLabel={ending > 0 ? `${verb} and revoke ${pluralise(ending, "token")}` : verb}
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
            {tokens.length > 0 && <TokenChoice tokens={tokens} value={keepTokens} onChange={keep} />}
          </>
        )}
      </QueryBoundary>
    </Form>
  );
}
