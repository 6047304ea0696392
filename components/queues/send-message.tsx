"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { TimeInput } from "../messages/time-input.tsx";
import { paths } from "../shell/paths.ts";
import { PublishFields } from "../topics/publish-fields.tsx";
import type { ListedLabel } from "../topics/topic-data.ts";
import { cn } from "../ui/cn.ts";
import { Disclosure } from "../ui/disclosure.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input, Textarea } from "../ui/input.tsx";
import { KeyValueEditor } from "../ui/list-editor.tsx";
import { NumberInput } from "../ui/number-input.tsx";
import { Switch } from "../ui/switch.tsx";
import { type FormState, useForm } from "../ui/use-form.ts";
import { AcknowledgeField, type AcknowledgementKind } from "./acknowledge-field.tsx";
import { BodyFile } from "./body-file.tsx";
import { type Queue, refOf } from "./queue-data.ts";
import { useSendOnce } from "./use-send-once.ts";

const texts = {
  group: "Group",
  correlationId: "Correlation id",
  idempotencyKey: "Idempotency key",
};
const numbers = {
  delaySeconds: "Delay in seconds",
  ttlSeconds: "Time to live in seconds",
  appSpecific: "App-specific number",
};

const blank = {
  body: "",
  bodyBase64: null as string | null,
  contentType: "application/json",
  trace: false,
  acknowledge: [] as AcknowledgementKind[],
  headers: [] as [string, string][],
  ...{ customer: "", label: "", group: "", correlationId: "", replyTo: "", idempotencyKey: "", deliverAt: "" },
  ...({ priority: null, delaySeconds: null, ttlSeconds: null, appSpecific: null } as Record<
    "priority" | keyof typeof numbers,
    number | null
  >),
};

function keysOf<Key extends string>(labels: Record<Key, string>): Key[] {
  return Object.keys(labels) as Key[];
}

const furtherFields = [...keysOf(texts), ...keysOf(numbers), "deliverAt", "headers"]
  .map((key) => `messages.0.${key}`)
  .concat("replyTo");

interface SendMessageProps {
  queue: Pick<Queue, "name" | "manager" | "defaultPriority">;
  /** Given for a topic, to which the message is then published. */
  labels?: ListedLabel[];
  onClose: () => void;
}

export function SendMessage({ queue, labels, onClose }: SendMessageProps): ReactNode {
  const router = useRouter();
  const withKey = useSendOnce();
  const { queues, topics } = useTRPC();
  const send = useAction((labels ? topics.publish : queues.send).mutationOptions(), {
    // A key that was used before sends nothing and gets the same answer, so with a key the toast does not say "sent".
    success: (): string =>
      form.values.idempotencyKey
        ? "This is the message with that idempotency key"
        : `Message ${labels ? "published" : "sent"}`,
    onSuccess: ({ ids: [id] }) => {
      onClose();
      if (id) router.push(paths.message(id));
    },
  });
  const form: FormState<typeof blank> = useForm(blank, ({ body, bodyBase64, headers, ...options }) => {
    const given = Object.entries(options).filter(([, value]) => value !== "" && value !== null);
    const content = bodyBase64 === null ? { body } : { bodyBase64 };
    const message = {
      ...Object.fromEntries(given),
      ...content,
      ...(headers.length > 0 && { headers: Object.fromEntries(headers) }),
    };
    return send.submit({ ...refOf(queue), messages: [withKey(message)] });
  });
  return (
    <Form form={form} submitLabel={labels ? "Publish" : "Send"} onCancel={onClose}>
      {labels && <PublishFields form={form} labels={labels} />}
      {form.values.bodyBase64 === null && (
        <Field label="Body" name="messages.0.body">
          <Textarea mono rows={labels ? 5 : 8} placeholder='{"total": 120}' {...form.bind("body")} />
        </Field>
      )}
      <Field optional label="Or a file" name="messages.0.bodyBase64" hint="It is sent byte for byte.">
        <BodyFile
          chosen={form.values.bodyBase64 !== null}
          onChange={(bodyBase64, contentType) => form.set({ bodyBase64, contentType })}
        />
      </Field>
      <div className={cn("grid gap-4", labels ? "sm:grid-cols-2" : "sm:grid-cols-[2fr_2fr_1fr]")}>
        {!labels && (
          <Field optional label="Label" name="messages.0.label">
            <Input {...form.bind("label")} />
          </Field>
        )}
        <Field label="Content type" name="messages.0.contentType">
          <Input mono {...form.bind("contentType")} />
        </Field>
        <Field label="Priority" name="messages.0.priority">
          <NumberInput min={0} max={9} placeholder={String(queue.defaultPriority)} {...form.bind("priority")} />
        </Field>
      </div>
      <Field inline label="Trace its route" hint="Each manager on the way reports it.">
        <Switch {...form.bind("trace")} />
      </Field>
      <Disclosure summary="More properties" fields={furtherFields}>
        <div className="grid gap-4 sm:grid-cols-2">
          {keysOf(texts).map((key) => (
            <Field key={key} label={texts[key]} name={`messages.0.${key}`}>
              <Input mono {...form.bind(key)} />
            </Field>
          ))}
          {keysOf(numbers).map((key) => (
            <Field key={key} label={numbers[key]} name={`messages.0.${key}`}>
              <NumberInput step="any" {...form.bind(key)} />
            </Field>
          ))}
          <Field label="Deliver at" name="messages.0.deliverAt" hint="In your own time zone, in place of a delay.">
            <TimeInput {...form.bind("deliverAt")} />
          </Field>
          <Field
            label="Reply to"
            name="replyTo"
            hint="The queue for replies and acknowledgements."
            className="sm:col-span-2"
          >
            <Input mono {...form.bind("replyTo")} />
          </Field>
          <AcknowledgeField name="messages.0.acknowledge" {...form.bind("acknowledge")} />
          <Field label="Headers" name="messages.0.headers" className="sm:col-span-2">
            <KeyValueEditor noun="header" {...form.bind("headers")} />
          </Field>
        </div>
      </Disclosure>
    </Form>
  );
}
