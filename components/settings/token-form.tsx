"use client";

import type { ReactNode } from "react";
import type { Grant } from "../../server/identity/tenants/grants.ts";
import { Checkbox } from "../ui/checkbox.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { ListEditor } from "../ui/list-editor.tsx";
import { Select } from "../ui/select.tsx";
import { useForm } from "../ui/use-form.ts";

type Permissions = Grant["permissions"];

const onQueues: Permissions = ["send", "peek", "receive", "manage"];

const offers: Record<TokenFormProps["noun"], { permissions: Permissions; hint: string }> = {
  token: {
    permissions: [...onQueues, "delegate"],
    hint: "A queue's or a topic's name, in which * stands for anything. Rules, endpoints, subscriptions and customers need manage on * itself. With delegate in any grant, it can make tokens and access keys that may do no more than it may.",
  },
  "access key": { permissions: onQueues, hint: "A queue's name, in which * stands for anything." },
};

const lifetimes = [
  { value: "7", label: "In 7 days" },
  { value: "30", label: "In 30 days" },
  { value: "90", label: "In 90 days" },
  { value: "365", label: "In a year" },
  { value: "", label: "Never" },
];

function grantRow(permissions: Permissions, grant: Grant, change: (grant: Grant) => void, label: string): ReactNode {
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

interface TokenFormProps {
  noun: "token" | "access key";
  onSubmit: (wanted: { name: string; grants: Grant[]; expiresInDays: number | null }) => Promise<unknown>;
  onCancel: () => void;
}

export function TokenForm({ noun, onSubmit, onCancel }: TokenFormProps): ReactNode {
  const form = useForm(
    { name: "", days: "", grants: [{ queues: "*", permissions: onQueues }] },
    ({ days, ...wanted }) => onSubmit({ ...wanted, expiresInDays: Number(days) || null }),
  );
  const { permissions, hint } = offers[noun];
  return (
    <Form form={form} submitLabel={`Create ${noun}`} onCancel={onCancel}>
      <Field label="Name" name="name" hint={`Timelines and the audit log name the ${noun} by it.`}>
        <Input required {...form.bind("name")} />
      </Field>
      <Field label="Expires" name="expiresInDays">
        <Select options={lifetimes} {...form.bind("days")} />
      </Field>
      <Field label="Grants" name="grants" hint={hint}>
        <ListEditor noun="grant" blank={{ queues: "", permissions: ["send"] } as Grant} {...form.bind("grants")}>
          {(grant, change, label) => grantRow(permissions, grant, change, label)}
        </ListEditor>
      </Field>
    </Form>
  );
}
