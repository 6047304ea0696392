"use client";

import type { ReactNode } from "react";
import type { Quotas } from "../../server/identity/tenants/quotas.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { NumberInput } from "../ui/number-input.tsx";
import { useForm } from "../ui/use-form.ts";

const MIB = 2 ** 20;

const labels: Record<keyof Quotas, string> = {
  putsPerSecond: "Puts a second",
  storedBytes: "Stored bytes",
  objects: "Objects",
  customers: "Customers",
  subscriptions: "Subscriptions",
  callsInFlight: "Calls in flight",
};
const quotaNames = Object.keys(labels) as (keyof Quotas)[];

export function EditQuotas({
  name,
  quotas,
  onClose,
}: {
  name: string;
  quotas: Quotas;
  onClose: () => void;
}): ReactNode {
  const change = useAction(useTRPC().operator.changeTenant.mutationOptions(), {
    success: "Quotas saved",
    onSuccess: onClose,
  });
  const shown: Record<keyof Quotas, number | null> = { ...quotas, storedBytes: Math.ceil(quotas.storedBytes / MIB) };
  // Sending the unchanged ones would round the stored bytes, and fix each default as the tenant's own.
  const form = useForm(shown, (_values, changed) =>
    change.submit({ name, quotas: { ...changed, storedBytes: changed.storedBytes && changed.storedBytes * MIB } }),
  );
  return (
    <Form form={form} submitLabel="Save quotas" onCancel={onClose}>
      <p className="text-muted">Empty a field to restore its default.</p>
      {quotaNames.map((quota) => (
        <Field key={quota} label={labels[quota]} name={`quotas.${quota}`}>
          <NumberInput min={1} unit={quota === "storedBytes" ? "MiB" : undefined} {...form.bind(quota)} />
        </Field>
      ))}
    </Form>
  );
}
