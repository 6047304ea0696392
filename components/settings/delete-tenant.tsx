"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { live } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { formatBytes, pluralise } from "../ui/format.ts";
import { Input } from "../ui/input.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { useForm } from "../ui/use-form.ts";

interface DeleteTenantFormProps {
  name: string;
  usage: Outputs["accounts"]["usage"];
  onDelete: (tenant: { name: string }) => Promise<unknown>;
  onCancel: () => void;
}

export function DeleteTenantForm({ name, usage, onDelete, onCancel }: DeleteTenantFormProps): ReactNode {
  const form = useForm({ typed: "" }, async ({ typed }) => {
    if (typed !== name) throw new Error(`Type ${name} to confirm.`);
    await onDelete({ name });
  });
  return (
    <Form form={form} submitLabel="Delete for good" destructive onCancel={onCancel}>
      <p>
        This deletes everything in the tenant, with every token and all history. It now has{" "}
        {pluralise(usage.waiting, "waiting message")}, {formatBytes(usage.storedBytes)} of bodies and{" "}
        {pluralise(usage.objects, "object")}. It cannot be undone.
      </p>
      <Field label="The tenant's name">
        <Input required autoComplete="off" {...form.bind("typed")} />
      </Field>
    </Form>
  );
}

export function DeleteOwnTenant({ name }: { name: string }): ReactNode {
  const { accounts } = useTRPC();
  const [open, setOpen] = useState(false);
  const query = useQuery(accounts.usage.queryOptions({}, { ...live, enabled: open }));
  const remove = useAction(accounts.deleteTenant.mutationOptions());
  return (
    <Card
      title="Delete this tenant"
      description="Its queues, messages, tokens and audit log go with it. Members keep their accounts."
    >
      <div>
        <Button variant="danger" onClick={() => setOpen(true)}>
          Delete tenant
        </Button>
      </div>
      <Dialog title={`Delete ${name}?`} open={open} onOpenChange={setOpen}>
        <QueryBoundary query={query}>
          {(usage) => (
            <DeleteTenantForm name={name} usage={usage} onDelete={remove.submit} onCancel={() => setOpen(false)} />
          )}
        </QueryBoundary>
      </Dialog>
    </Card>
  );
}
