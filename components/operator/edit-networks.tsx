"use client";

import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { useForm } from "../ui/use-form.ts";

export function EditNetworks({
  name,
  networks,
  onClose,
}: {
  name: string;
  networks: string[];
  onClose: () => void;
}): ReactNode {
  const change = useTRPC().operator.changeTenant.mutationOptions();
  const allow = useAction(change, { success: "Network allowed", onSuccess: onClose });
  const remove = useAction(change, { success: "Network removed" });
  const form = useForm({ ranges: "" }, ({ ranges }) =>
    allow.submit({ name, allowNetworks: ranges.trim().split(/[\s,]+/) }),
  );
  return (
    <Form form={form} submitLabel="Allow network" onCancel={onClose}>
      <p className="text-muted">
        This tenant's webhooks, channels and alerts may call these, besides any that are open to all tenants. Its
        customers' webhooks may not.
      </p>
      {networks.length === 0 && <p>It has none of its own yet.</p>}
      {networks.map((network) => (
        <div key={network} className="flex items-center justify-between gap-3">
          <code className="wrap-anywhere">{network}</code>
          <Button
            size="sm"
            aria-label={`Remove ${network}`}
            onClick={() => remove.run({ name, removeNetworks: [network] })}
          >
            Remove
          </Button>
        </div>
      ))}
      <Field label="Address or range" name="allowNetworks">
        <Input required placeholder="10.2.0.0/16" {...form.bind("ranges")} />
      </Field>
    </Form>
  );
}
