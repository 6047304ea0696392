"use client";

import { type ReactNode, useState } from "react";
import type { Grant } from "../../server/identity/tenants/grants.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Checkbox } from "../ui/checkbox.tsx";
import { DoneButton } from "../ui/done-button.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { ListEditor } from "../ui/list-editor.tsx";
import { SecretOnce } from "../ui/secret-once.tsx";
import { Select } from "../ui/select.tsx";
import { useForm } from "../ui/use-form.ts";

const permissions: Grant["permissions"] = ["send", "peek", "receive", "manage"];

const lifetimes = [
  { value: "7", label: "In 7 days" },
  { value: "30", label: "In 30 days" },
  { value: "90", label: "In 90 days" },
  { value: "365", label: "In a year" },
  { value: "", label: "Never" },
];

function grantRow(grant: Grant, change: (grant: Grant) => void, label: string): ReactNode {
  const toggle = (toggled: string, on: boolean): void =>
    change({
      ...grant,
      permissions: permissions.filter((one) => (one === toggled ? on : grant.permissions.includes(one))),
    });
  return (
    <div className="min-w-0 flex-1 space-y-2 pb-1">
      <Input
        required
        mono
        aria-label={`Queues of ${label}`}
        placeholder="orders.*"
        value={grant.queues}
        onChange={(queues) => change({ ...grant, queues })}
      />
      <div className="flex flex-wrap gap-x-4 gap-y-2">
        {permissions.map((permission) => (
          <Field inline key={permission} label={permission}>
            <Checkbox value={grant.permissions.includes(permission)} onChange={(on) => toggle(permission, on)} />
          </Field>
        ))}
      </div>
    </div>
  );
}

export function NewToken({ onClose }: { onClose: () => void }): ReactNode {
  const [token, setToken] = useState<string>();
  const create = useAction(useTRPC().accounts.tokens.create.mutationOptions(), {
    onSuccess: (made) => setToken(made.token),
  });
  const form = useForm({ name: "", days: "", grants: [{ queues: "*", permissions }] }, ({ days, ...wanted }) =>
    create.submit({ ...wanted, expiresInDays: Number(days) || null }),
  );
  if (token) {
    return (
      <div className="flex flex-col gap-4">
        <SecretOnce label="API token" secret={token} />
        <DoneButton onClick={onClose} />
      </div>
    );
  }
  return (
    <Form form={form} submitLabel="Create token" onCancel={onClose}>
      <Field label="Name" name="name" hint="Timelines and the audit log name the token by it.">
        <Input required {...form.bind("name")} />
      </Field>
      <Field label="Expires" name="expiresInDays">
        <Select options={lifetimes} {...form.bind("days")} />
      </Field>
      <Field
        label="Grants"
        name="grants"
        hint="A queue's or a topic's name, in which * stands for anything. Rules, endpoints, subscriptions and customers need manage on * itself."
      >
        <ListEditor noun="grant" blank={{ queues: "", permissions: ["send"] } as Grant} {...form.bind("grants")}>
          {grantRow}
        </ListEditor>
      </Field>
    </Form>
  );
}
