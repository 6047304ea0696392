"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { RefFields } from "../managers/ref-fields.tsx";
import { paths } from "../shell/paths.ts";
import { Form } from "../ui/form.tsx";
import { DescriptionField } from "../ui/name-fields.tsx";
import { useForm } from "../ui/use-form.ts";

export function NewTopic({ manager, onClose }: { manager: string; onClose: () => void }): ReactNode {
  const router = useRouter();
  const put = useAction(useTRPC().topics.put.mutationOptions(), {
    success: "Topic created",
    onSuccess: (topic) => router.replace(paths.topic(topic.name, { manager: topic.manager })),
  });
  const form = useForm({ name: "", manager, description: "" }, (values) => put.submit({ ...values, ifNoneMatch: "*" }));
  return (
    <Form form={form} submitLabel="Create topic" onCancel={onClose}>
      <RefFields form={form} hint="Topics and queues share their names." />
      <DescriptionField {...form.bind("description")} />
    </Form>
  );
}
