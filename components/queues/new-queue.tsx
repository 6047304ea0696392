"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { paths } from "../shell/paths.ts";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { DescriptionField, NameField } from "../ui/name-fields.tsx";
import { useForm } from "../ui/use-form.ts";
import { ManagerPicker } from "./name-pickers.tsx";
import { TypeFields, typeSettings, typeValues } from "./type-fields.tsx";

export function NewQueue({ manager, onClose }: { manager: string; onClose: () => void }): ReactNode {
  const trpc = useTRPC();
  const router = useRouter();
  const put = useAction(trpc.queues.put.mutationOptions(), {
    success: "Queue created",
    onSuccess: (queue) => {
      onClose();
      router.push(paths.queue(queue.name, { manager: queue.manager }));
    },
  });
  const form = useForm({ name: "", manager, description: "", ...typeValues() }, (values) =>
    put.submit({ ...values, ...typeSettings(values), ifNoneMatch: "*" }),
  );
  return (
    <Form form={form} submitLabel="Create queue" onCancel={onClose}>
      <NameField {...form.bind("name")} />
      <Field label="Manager" name="manager">
        <ManagerPicker {...form.bind("manager")} />
      </Field>
      <TypeFields form={form} manager={form.values.manager} />
      <DescriptionField {...form.bind("description")} />
    </Form>
  );
}
