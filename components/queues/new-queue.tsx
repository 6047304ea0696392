"use client";

import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { problemOf } from "../api/problem.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { paths } from "../shell/paths.ts";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { useForm } from "../ui/use-form.ts";
import { ManagerPicker } from "./name-pickers.tsx";
import { TypeFields, typeSettings, typeValues } from "./type-fields.tsx";

export function NewQueue({ manager, onClose }: { manager: string; onClose: () => void }): ReactNode {
  const trpc = useTRPC();
  const router = useRouter();
  const queryClient = useQueryClient();
  const put = useAction(trpc.queues.put.mutationOptions(), {
    success: "Queue created",
    onSuccess: (queue) => {
      onClose();
      router.push(paths.queue(queue.name, { manager: queue.manager }));
    },
  });
  const form = useForm({ name: "", manager, description: "", ...typeValues() }, async (values) => {
    const ref = { name: values.name.trim(), manager: values.manager };
    // A put would replace the settings of a queue that has this name.
    const existing = await queryClient
      .fetchQuery(trpc.queues.get.queryOptions(ref, { staleTime: 0, retry: false }))
      .catch((error: unknown) => {
        if (problemOf(error).code !== "not_found") throw error;
      });
    if (existing) throw new Error(`The manager "${ref.manager}" already has a queue named "${ref.name}".`);
    return put.submit({ ...ref, description: values.description, ...typeSettings(values) });
  });
  return (
    <Form form={form} submitLabel="Create queue" onCancel={onClose}>
      <Field label="Name" name="name" hint="Letters, digits and . _ - / %">
        <Input required mono {...form.bind("name")} />
      </Field>
      <Field label="Manager" name="manager">
        <ManagerPicker {...form.bind("manager")} />
      </Field>
      <TypeFields form={form} manager={form.values.manager} />
      <Field optional label="Description" name="description">
        <Input {...form.bind("description")} />
      </Field>
    </Form>
  );
}
