"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { paths } from "../shell/paths.ts";
import { Form } from "../ui/form.tsx";
import { DescriptionField, NameField } from "../ui/name-fields.tsx";
import { useForm } from "../ui/use-form.ts";

export function NewManager({ onClose }: { onClose: () => void }): ReactNode {
  const { managers } = useTRPC();
  const router = useRouter();
  const put = useAction(managers.put.mutationOptions(), {
    success: "Manager created",
    onSuccess: ({ name }) => router.push(paths.manager(name)),
  });
  const form = useForm({ name: "", description: "" }, (values) => put.submit({ ...values, ifNoneMatch: "*" }));
  return (
    <Form form={form} submitLabel="Create manager" onCancel={onClose}>
      <NameField
        hint="Messages are addressed to it, as in orders@HQ, so no other manager on a route should have it."
        {...form.bind("name")}
      />
      <DescriptionField {...form.bind("description")} />
    </Form>
  );
}
