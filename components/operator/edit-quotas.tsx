"use client";

import { type ReactNode, useState } from "react";
import type { Quotas } from "../../server/identity/tenants/quotas.ts";
import { problemOf } from "../api/problem.ts";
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
  // The quotas when the dialog opened. The server refuses to save one that another operator has changed since.
  const [seen, setSeen] = useState<Partial<Quotas>>(quotas);
  // Sending the unchanged ones would round the stored bytes, and fix each default as the tenant's own.
  const form = useForm(shown, async (_values, changed) => {
    const wanted = { ...changed, storedBytes: changed.storedBytes && changed.storedBytes * MIB };
    try {
      await change.submit({ name, quotas: wanted, seen });
    } catch (error) {
      // The refusal gives that quota's new value, so a second save overwrites it knowingly.
      const { code, field } = problemOf(error);
      const told = quotaNames.find((quota) => field === `quotas.${quota}`);
      if (code === "precondition_failed" && told) setSeen({ ...seen, [told]: undefined });
      throw error;
    }
  });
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
