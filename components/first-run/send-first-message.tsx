"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useSendOnce } from "../queues/use-send-once.ts";
import { paths } from "../shell/paths.ts";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Textarea } from "../ui/input.tsx";
import { useForm } from "../ui/use-form.ts";
import { queue } from "./guide-objects.ts";

export function SendFirstMessage(): ReactNode {
  const router = useRouter();
  const withKey = useSendOnce();
  const send = useAction(useTRPC().queues.send.mutationOptions(), {
    onSuccess: ({ ids }) => router.push(paths.message(ids[0] as string)),
  });
  const form = useForm({ body: '{ "id": 1, "total": 250 }' }, ({ body }) =>
    send.submit({ ...queue, messages: [withKey({ body, contentType: "application/json", label: "First order" })] }),
  );
  return (
    <Form form={form} submitLabel="Send and open its timeline">
      <Field label="Body" name="messages.0.body" hint="With a total of 100 or less, the timeline says why nothing ran.">
        <Textarea mono rows={2} {...form.bind("body")} />
      </Field>
    </Form>
  );
}
