"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { paths } from "../shell/paths.ts";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { DescriptionField, NameField } from "../ui/name-fields.tsx";
import { NumberInput } from "../ui/number-input.tsx";

export type Customer = Outputs["customers"]["get"];

type Values = Pick<Customer, "name" | "displayName" | "description"> & { maxSubscriptions: number | null };

function valuesOf(customer?: Customer): Values {
  const { name = "", displayName = "", description = "", maxSubscriptions = null } = customer ?? {};
  return { name, displayName, description, maxSubscriptions };
}

/** With no customer, it creates one. */
export function CustomerForm({ customer, onCancel }: { customer?: Customer; onCancel?: () => void }): ReactNode {
  const router = useRouter();
  const put = useAction(useTRPC().customers.put.mutationOptions(), {
    success: customer ? "Settings saved" : "Customer created",
    onSuccess: ({ name }) => customer ?? router.replace(paths.customer(name)),
  });
  const form = useObjectForm({
    kind: "customer",
    object: customer,
    valuesOf,
    save: (values, condition) =>
      put.submit({ ...values, maxSubscriptions: values.maxSubscriptions ?? undefined, ...condition }),
  });
  return (
    <Form form={form} submitLabel={customer ? "Save settings" : "Create customer"} onCancel={onCancel}>
      {!customer && <NameField {...form.bind("name")} />}
      <Field optional label="Display name" name="displayName" hint="What its portal calls it.">
        <Input {...form.bind("displayName")} />
      </Field>
      <DescriptionField {...form.bind("description")} />
      <Field
        label="Most subscriptions"
        name="maxSubscriptions"
        hint="Up to 1,000. At this limit it can add no more, and keeps those that it has."
      >
        <NumberInput min={0} max={1000} placeholder="10" {...form.bind("maxSubscriptions")} />
      </Field>
    </Form>
  );
}
