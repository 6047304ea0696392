"use client";

import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { refOf } from "../queues/queue-data.ts";
import { Callout } from "../ui/callout.tsx";
import { Card } from "../ui/card.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { NumberField } from "../ui/number-field.tsx";
import type { Channel } from "./channel-data.ts";
import { EndFields, type EndValues, transmissionQueueOf } from "./end-fields.tsx";

const senderNumbers = [
  { name: "batchSize", label: "Batch size", unit: "messages", min: 1, max: 9999, hint: "A batch also ends at 4 MiB." },
  {
    name: "disconnectInterval",
    label: "Disconnect interval",
    unit: "seconds",
    hint: "Idle time before it is inactive. 0 is never.",
  },
  { name: "shortRetries", label: "Short retries", hint: "The first, after a failure." },
  { name: "shortRetryInterval", label: "Short retry interval", unit: "seconds" },
  { name: "longRetries", label: "Long retries", hint: "After these, it stops." },
  { name: "longRetryInterval", label: "Long retry interval", unit: "seconds" },
] as const;

type Numbers = Pick<Channel, (typeof senderNumbers)[number]["name"]>;

function valuesOf(channel: Channel): EndValues & Numbers & Pick<Channel, "connectionName" | "fullQueueWait"> {
  const { type, description, connectionName, fullQueueWait } = channel;
  const numbers = Object.fromEntries(senderNumbers.map(({ name }) => [name, channel[name]])) as Numbers;
  return {
    type,
    description,
    connectionName,
    fullQueueWait,
    transmissionQueue: channel.transmissionQueue ?? "",
    ...numbers,
  };
}

export function ChannelSettings({ channel }: { channel: Channel }): ReactNode {
  const { type } = channel;
  const patch = useAction(useTRPC().channels.patch.mutationOptions(), { success: "Settings saved" });
  const form = useObjectForm({
    kind: "channel",
    object: channel,
    valuesOf,
    groups: [["type", "transmissionQueue"]],
    save: (values, condition) =>
      patch.submit({ ...refOf(channel), ...condition, ...values, transmissionQueue: transmissionQueueOf(values) }),
  });
  return (
    <Form form={form} submitLabel="Save settings" className="max-w-5xl">
      <div className="grid items-start gap-4 md:grid-cols-2">
        <Card title="Channel">
          <EndFields form={form} manager={channel.manager} />
          <Field
            optional
            label="Connection name"
            name="connectionName"
            hint="A note of where the other end is. Nothing connects to it."
          >
            <Input {...form.bind("connectionName")} />
          </Field>
        </Card>
        {form.values.type === "sender" ? (
          <Card title="Batches and retries">
            <div className="grid gap-4 sm:grid-cols-2">
              {senderNumbers.map((field) => (
                <NumberField key={field.name} {...field} {...form.bind(field.name)} />
              ))}
            </div>
          </Card>
        ) : (
          <Card title="Arrivals">
            <NumberField
              label="Wait for a full queue"
              name="fullQueueWait"
              unit="seconds"
              hint="A full or inhibited queue holds the channel up for this long. Then its messages are dead-lettered."
              {...form.bind("fullQueueWait")}
            />
          </Card>
        )}
      </div>
      {form.values.type !== type && (
        <Callout tone="warning">
          Changing the type discards its {type === "sender" ? "pairing" : "credentials"}.
        </Callout>
      )}
    </Form>
  );
}
