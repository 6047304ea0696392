"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { RefFields } from "../managers/ref-fields.tsx";
import { paths } from "../shell/paths.ts";
import { Form } from "../ui/form.tsx";
import { useForm } from "../ui/use-form.ts";
import { EndFields, type EndValues, transmissionQueueOf } from "./end-fields.tsx";

const blank: EndValues = { type: "sender", transmissionQueue: "", description: "" };

export function NewChannel({ manager, onClose }: { manager: string; onClose: () => void }): ReactNode {
  const { channels } = useTRPC();
  const router = useRouter();
  const put = useAction(channels.put.mutationOptions(), {
    success: "Channel created",
    onSuccess: (channel) => router.push(paths.channel(channel.name, { manager: channel.manager })),
  });
  const form = useForm({ name: "", manager, ...blank }, (values) =>
    put.submit({
      ...values,

      transmissionQueue: transmissionQueueOf(values),
      ifNoneMatch: "*",
    }),
  );
  return (
    <Form form={form} submitLabel="Create channel" onCancel={onClose}>
      <RefFields form={form} hint="The same at both ends: SHOP.HQ" />
      <EndFields form={form} manager={form.values.manager} />
    </Form>
  );
}
