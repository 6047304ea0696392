"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { RefFields } from "../managers/ref-fields.tsx";
import { paths } from "../shell/paths.ts";
import { Form } from "../ui/form.tsx";
import { useForm } from "../ui/use-form.ts";
import { SourceFields, type SourceValues } from "./source-fields.tsx";

const blank: SourceValues = { provider: "stripe", queue: "", description: "" };

export function NewSource({ manager, onClose }: { manager: string; onClose: () => void }): ReactNode {
  const { sources } = useTRPC();
  const router = useRouter();
  const put = useAction(sources.put.mutationOptions(), {
    success: "Source created",
    onSuccess: (source) => router.push(paths.source(source.name, { manager: source.manager })),
  });
  const form = useForm({ name: "", manager, ...blank }, (values) => put.submit({ ...values, ifNoneMatch: "*" }));
  return (
    <Form form={form} submitLabel="Create source" onCancel={onClose}>
      <RefFields form={form} />
      <SourceFields form={form} manager={form.values.manager} />
    </Form>
  );
}
