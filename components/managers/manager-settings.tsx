"use client";

import type { ReactNode } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { QueuePicker } from "../queues/name-pickers.tsx";
import { Card } from "../ui/card.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { DescriptionField } from "../ui/name-fields.tsx";
import { NumberField } from "../ui/number-field.tsx";
import { Switch } from "../ui/switch.tsx";

export function ManagerSettings({ manager }: { manager: Outputs["managers"]["get"] }): ReactNode {
  const { name } = manager;
  const patch = useAction(useTRPC().managers.patch.mutationOptions(), { success: "Settings saved" });
  const form = useObjectForm({
    kind: "manager",
    object: manager,
    valuesOf: ({ description, deadLetterQueue, triggerInterval, tracking, reportQueue, defaultTransmissionQueue }) => ({
      ...{ description, deadLetterQueue, triggerInterval, tracking },
      reportQueue: reportQueue ?? "",
      defaultTransmissionQueue: defaultTransmissionQueue ?? "",
    }),
    save: (values, condition) =>
      patch.submit({
        name,
        ...condition,
        ...values,
        reportQueue: values.reportQueue || null,
        defaultTransmissionQueue: values.defaultTransmissionQueue || null,
      }),
  });
  return (
    <Form form={form} submitLabel="Save settings" className="max-w-5xl">
      <div className="grid items-start gap-4 md:grid-cols-2">
        <Card title="Manager">
          <DescriptionField {...form.bind("description")} />
          <Field
            label="Dead-letter queue"
            name="deadLetterQueue"
            hint="Takes the messages that cannot be placed or delivered."
          >
            <QueuePicker manager={name} type="local" {...form.bind("deadLetterQueue")} />
          </Field>
          <NumberField
            label="Trigger interval"
            name="triggerInterval"
            hint="Triggering on the first message fires again after this, if nobody has opened the queue. With 0 it fires for each put instead."
            unit="seconds"
            min={0}
            step="any"
            {...form.bind("triggerInterval")}
          />
        </Card>
        <Card title="Routes and tracing">
          <Field
            label="Default transmission queue"
            name="defaultTransmissionQueue"
            hint="For a manager that has no transmission queue of its own name here."
          >
            <QueuePicker
              manager={name}
              type="transmission"
              noneLabel="None: refuse the put"
              {...form.bind("defaultTransmissionQueue")}
            />
          </Field>
          <Field
            label="Report queue"
            name="reportQueue"
            hint="Takes the reports on traced messages that start here. Type a new name to create it, or QUEUE@MANAGER."
          >
            <QueuePicker manager={name} type="local" noneLabel="None" {...form.bind("reportQueue")} />
          </Field>
          <Field inline label="Tracking" name="tracking" hint="Reports each traced message that arrives or leaves.">
            <Switch {...form.bind("tracking")} />
          </Field>
        </Card>
      </div>
    </Form>
  );
}
