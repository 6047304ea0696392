import type { ReactNode } from "react";
import { QueuePicker } from "../queues/name-pickers.tsx";
import { Field } from "../ui/field.tsx";
import { DescriptionField } from "../ui/name-fields.tsx";
import { Select } from "../ui/select.tsx";
import type { FormState } from "../ui/use-form.ts";
import { type Channel, channelTypes } from "./channel-data.ts";

export type EndValues = Pick<Channel, "type" | "description"> & { transmissionQueue: string };

const types = (["sender", "receiver"] as const).map((value) => ({ value, label: channelTypes[value].label }));

/** A queue that was chosen for a sender is left out of a receiver, since the API refuses it. */
export function transmissionQueueOf({ type, transmissionQueue }: EndValues): string | null {
  return (type === "sender" && transmissionQueue) || null;
}

export function EndFields({
  form,
  manager,
}: {
  form: Pick<FormState<EndValues>, "values" | "bind">;
  manager: string;
}): ReactNode {
  const { type } = form.values;
  return (
    <>
      <Field label="Type" name="type" hint={channelTypes[type].purpose}>
        <Select options={types} {...form.bind("type")} />
      </Field>
      {type === "sender" && (
        <Field
          label="Transmission queue"
          name="transmissionQueue"
          hint="Usually named like the remote manager, and made under Queues. Its triggering starts the channel."
        >
          <QueuePicker manager={manager} type="transmission" {...form.bind("transmissionQueue")} />
        </Field>
      )}
      <DescriptionField {...form.bind("description")} />
    </>
  );
}
