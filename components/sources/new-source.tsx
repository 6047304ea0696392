"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { RefFields } from "../managers/ref-fields.tsx";
import { paths } from "../shell/paths.ts";
import { Form } from "../ui/form.tsx";
import { useForm } from "../ui/use-form.ts";
import { useRefuseTaken } from "../ui/use-refuse-taken.ts";
import { SourceFields, type SourceValues } from "./source-fields.tsx";

const blank: SourceValues = { provider: "stripe", queue: "", description: "" };

export function NewSource({ manager, onClose }: { manager: string; onClose: () => void }): ReactNode {
  const { sources } = useTRPC();
  const router = useRouter();
  const refuseTaken = useRefuseTaken();
  const put = useAction(sources.put.mutationOptions(), {
    success: "Source created",
    onSuccess: (source) => router.push(paths.source(source.name, { manager: source.manager })),
  });
  const form = useForm({ name: "", manager, ...blank }, async (values) => {
    const ref = { name: values.name.trim(), manager: values.manager };
    await refuseTaken(
      sources.get.queryOptions(ref),
      `The manager "${ref.manager}" already has a source named "${ref.name}".`,
    );
    return put.submit({ ...values, ...ref });
  });
  return (
    <Form form={form} submitLabel="Create source" onCancel={onClose}>
      <RefFields form={form} />
      <SourceFields form={form} manager={form.values.manager} />
    </Form>
  );
}
