"use client";

import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { refOf } from "../queues/queue-data.ts";
import { Card } from "../ui/card.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { formatDuration } from "../ui/format.ts";
import { DescriptionField } from "../ui/name-fields.tsx";
import { NumberField } from "../ui/number-field.tsx";
import { Switch } from "../ui/switch.tsx";
import type { Topic } from "./topic-data.ts";

export function TopicSettings({ topic }: { topic: Topic }): ReactNode {
  const patch = useAction(useTRPC().topics.patch.mutationOptions(), { success: "Settings saved" });
  const form = useObjectForm({
    kind: "topic",
    object: topic,
    valuesOf: ({ description, putEnabled, defaultPriority, retentionSeconds }) => ({
      description,
      putEnabled,
      defaultPriority,
      retentionSeconds,
    }),
    save: (values, condition) => patch.submit({ ...refOf(topic), ...condition, ...values }),
  });
  const kept = formatDuration((form.values.retentionSeconds || 0) * 1000);
  return (
    <Form form={form} submitLabel="Save settings" className="max-w-xl">
      <Card title="Topic">
        <DescriptionField {...form.bind("description")} />
        <NumberField
          label="Default priority"
          name="defaultPriority"
          max={9}
          hint="0 to 9. The highest goes first."
          {...form.bind("defaultPriority")}
        />
        <NumberField
          label="Retention"
          name="retentionSeconds"
          unit="seconds"
          hint={`A message keeps its body and timeline, and so can be sent again, for ${kept}.`}
          {...form.bind("retentionSeconds")}
        />
        <Field
          inline
          label="Allow publishing"
          name="putEnabled"
          hint="While this is off, publishers are refused. What waits is still delivered."
        >
          <Switch {...form.bind("putEnabled")} />
        </Field>
      </Card>
    </Form>
  );
}
