"use client";

import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { useBacklogWarning } from "../triggers/use-backlog-warning.tsx";
import { Card } from "../ui/card.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { formatDuration } from "../ui/format.ts";
import { DescriptionField } from "../ui/name-fields.tsx";
import { NumberInput } from "../ui/number-input.tsx";
import { Select } from "../ui/select.tsx";
import { Switch } from "../ui/switch.tsx";
import { QueuePicker } from "./name-pickers.tsx";
import { holdsMessages, type Queue, refOf } from "./queue-data.ts";
import { TypeFields, type TypeValues, typeGroup, typeSettings, typeValues } from "./type-fields.tsx";

const orders = [
  { value: "priority", label: "Priority, then arrival" },
  { value: "fifo", label: "Arrival alone" },
] as const;

type Values = Pick<Queue, "description" | "putEnabled" | "receiveEnabled" | "order" | "journal"> &
  Record<"defaultPriority" | "maxDepth" | "backoutThreshold" | "retentionSeconds" | "maxAgeSeconds", number | null> &
  TypeValues & { backoutQueue: string };

function valuesOf(queue: Queue): Values {
  const { description, putEnabled, receiveEnabled, order, journal } = queue;
  const { defaultPriority, maxDepth, backoutThreshold, retentionSeconds } = queue;
  return {
    ...{ description, putEnabled, receiveEnabled, order, journal },
    ...{ defaultPriority, maxDepth, backoutThreshold, retentionSeconds },
    maxAgeSeconds: queue.maxAgeSeconds ?? null,
    backoutQueue: queue.backoutQueue ?? "",
    ...typeValues(queue),
  };
}

function describeAgeLimit({ name }: Queue, { maxAgeSeconds }: Values): string {
  const what = name === "SYSTEM.JOURNAL" ? "Journal copies" : "Dead letters";
  if (!maxAgeSeconds) return `${what} stay on this queue until somebody takes them.`;
  return `${what} are discarded after ${formatDuration(maxAgeSeconds * 1000)} on this queue, also those that wait now.`;
}

export function QueueSettings({ queue }: { queue: Queue }): ReactNode {
  const { manager } = queue;
  const patch = useAction(useTRPC().queues.patch.mutationOptions(), { success: "Settings saved" });
  const backlog = useBacklogWarning();
  const form = useObjectForm({
    kind: "queue",
    object: queue,
    valuesOf,
    groups: [typeGroup],
    save: (values, condition) => {
      const change = {
        ...refOf(queue),
        ...values,
        ...typeSettings(values),
        backoutQueue: values.backoutQueue || null,
        defaultPriority: values.defaultPriority ?? undefined,
        maxDepth: values.maxDepth ?? undefined,
        backoutThreshold: values.backoutThreshold ?? undefined,
        retentionSeconds: values.retentionSeconds ?? undefined,
        maxAgeSeconds: values.type === "local" ? values.maxAgeSeconds : null,
      };
      // The triggers that name a remote queue go where it leads, and meet the messages that wait there.
      return holdsMessages(values)
        ? patch.submit({ ...change, ...condition })
        : backlog.confirm({ queue: change }, "Save settings", (preview) =>
            patch.submit({ ...change, ...condition, preview }),
          );
    },
  });
  const retentionMs = (form.values.retentionSeconds ?? 0) * 1000;
  return (
    <Form form={form} submitLabel="Save settings">
      <div className="grid items-start gap-4 md:grid-cols-2">
        <Card title="Queue">
          {!queue.system && <TypeFields form={form} manager={manager} />}
          <DescriptionField {...form.bind("description")} />
          <Field label="Default priority" name="defaultPriority" hint="0 to 9. The highest goes first.">
            <NumberInput required min={0} max={9} {...form.bind("defaultPriority")} />
          </Field>
          <Field inline label="Allow puts" name="putEnabled" hint="While this is off, senders are refused.">
            <Switch {...form.bind("putEnabled")} />
          </Field>
          <Field
            inline
            label="Allow receives"
            name="receiveEnabled"
            hint="While this is off, messages stay in the queue."
          >
            <Switch {...form.bind("receiveEnabled")} />
          </Field>
        </Card>
        {holdsMessages(form.values) && (
          <Card title="Its messages">
            <div className="grid gap-4 sm:grid-cols-2">
              <Field label="Order" name="order">
                <Select options={orders} {...form.bind("order")} />
              </Field>
              <Field label="Greatest depth" name="maxDepth" hint="A full queue refuses puts.">
                <NumberInput required min={0} {...form.bind("maxDepth")} />
              </Field>
              <Field label="Backout threshold" name="backoutThreshold" hint="0 is no threshold.">
                <NumberInput required min={0} {...form.bind("backoutThreshold")} />
              </Field>
              <Field label="Backout queue" name="backoutQueue">
                <QueuePicker manager={manager} noneLabel="The dead-letter queue" {...form.bind("backoutQueue")} />
              </Field>
            </div>
            <Field
              label="Retention"
              name="retentionSeconds"
              hint={`A consumed message keeps its body and timeline for ${formatDuration(retentionMs)}.`}
            >
              <NumberInput required min={0} unit="seconds" {...form.bind("retentionSeconds")} />
            </Field>
            {form.values.type === "local" && (
              <Field optional label="Age limit" name="maxAgeSeconds" hint={describeAgeLimit(queue, form.values)}>
                <NumberInput min={60} unit="seconds" {...form.bind("maxAgeSeconds")} />
              </Field>
            )}
            <Field inline label="Journal" name="journal" hint="Copies each consumed message to the journal queue.">
              <Switch {...form.bind("journal")} />
            </Field>
          </Card>
        )}
      </div>
      {backlog.dialog}
    </Form>
  );
}
