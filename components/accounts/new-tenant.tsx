"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { useForm } from "../ui/use-form.ts";

function NewTenantForm({ onClose }: { onClose: () => void }): ReactNode {
  const create = useAction(useTRPC().accounts.createTenant.mutationOptions(), {
    success: "Tenant created",
    onSuccess: onClose,
  });
  const form = useForm({ name: "" }, create.submit);
  return (
    <Form form={form} submitLabel="Create tenant" onCancel={onClose}>
      <Field label="Name" name="name" hint="You become its owner, and can then invite others.">
        <Input required {...form.bind("name")} />
      </Field>
    </Form>
  );
}

export function NewTenant(): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Plus} onClick={() => setOpen(true)}>
        New tenant
      </Button>
      <Dialog title="New tenant" open={open} onOpenChange={setOpen}>
        <NewTenantForm onClose={() => setOpen(false)} />
      </Dialog>
    </>
  );
}
