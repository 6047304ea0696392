import type { ReactNode } from "react";
import { AcknowledgeField } from "../queues/acknowledge-field.tsx";
import { QueuePicker } from "../queues/name-pickers.tsx";
import { Button } from "../ui/button.tsx";
import { Combobox } from "../ui/combobox.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Field } from "../ui/field.tsx";
import { Input, Textarea } from "../ui/input.tsx";
import { KeyValueEditor } from "../ui/list-editor.tsx";
import { DescriptionField } from "../ui/name-fields.tsx";
import { NumberInput } from "../ui/number-input.tsx";
import { Switch } from "../ui/switch.tsx";
import type { FormState } from "../ui/use-form.ts";
import { TimingPreview } from "./next-times.tsx";
import type { ScheduleValues } from "./schedule-values.ts";

type ScheduleForm = Pick<FormState<ScheduleValues>, "bind" | "values" | "set">;

const zones = ["UTC", ...Intl.supportedValuesOf("timeZone").filter((zone) => zone !== "UTC")];

const texts = [
  ["label", "Label"],
  ["contentType", "Content type"],
  ["group", "Group"],
  ["correlationId", "Correlation id"],
  ["replyTo", "Reply to"],
  ["customer", "Customer"],
] as const;
const numbers = [
  ["priority", "Priority"],
  ["ttlSeconds", "Time to live in seconds"],
  ["appSpecific", "App-specific number"],
] as const;
const furtherFields = [...[...texts, ...numbers].map(([key]) => key), "headers"];

export function TimingFields({ form }: { form: ScheduleForm }): ReactNode {
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Cron expression" name="cron" hint="Minute, hour, day, month and weekday.">
          <Input required mono {...form.bind("cron")} />
        </Field>
        <Field label="Time zone" name="timeZone">
          <Combobox allowCustom options={zones} {...form.bind("timeZone")} />
        </Field>
      </div>
      <TimingPreview cron={form.values.cron} timeZone={form.values.timeZone} />
    </>
  );
}

export function MessageFields({ form, manager }: { form: ScheduleForm; manager: string }): ReactNode {
  return (
    <>
      <Field label="Queue or topic" name="queue">
        <QueuePicker topics manager={manager} {...form.bind("queue")} />
      </Field>
      {form.values.bodyBase64 === null ? (
        <Field label="Body" name="body">
          <Textarea mono rows={3} {...form.bind("body")} />
        </Field>
      ) : (
        <p className="flex flex-wrap items-center justify-between gap-2">
          Its body was given as bytes. <Button onClick={() => form.set({ bodyBase64: null })}>Use text instead</Button>
        </p>
      )}
      <Disclosure summary="More properties" fields={furtherFields}>
        <div className="grid gap-4 sm:grid-cols-2">
          {texts.map(([key, label]) => (
            <Field key={key} label={label} name={key}>
              <Input mono {...form.bind(key)} />
            </Field>
          ))}
          {numbers.map(([key, label]) => (
            <Field key={key} label={label} name={key}>
              <NumberInput step="any" {...form.bind(key)} />
            </Field>
          ))}
          <AcknowledgeField name="acknowledge" {...form.bind("acknowledge")} />
          <Field label="Headers" name="headers" className="sm:col-span-2">
            <KeyValueEditor noun="header" {...form.bind("headers")} />
          </Field>
          <Field inline label="Trace each message's route">
            <Switch {...form.bind("trace")} />
          </Field>
        </div>
      </Disclosure>
      <DescriptionField {...form.bind("description")} />
    </>
  );
}
