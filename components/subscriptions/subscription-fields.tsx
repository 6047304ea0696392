"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { BatchFields } from "../endpoints/batch-fields.tsx";
import { LimitFields } from "../endpoints/endpoint-fields.tsx";
import { QueuePicker } from "../queues/name-pickers.tsx";
import { ConditionFields } from "../rules/condition-fields.tsx";
import { draftOf, valuesOf as ruleValuesOf } from "../rules/rule-values.ts";
import { useAnswer } from "../rules/use-answer.ts";
import type { ListedLabel } from "../topics/topic-data.ts";
import { IconButton } from "../ui/button.tsx";
import { Combobox } from "../ui/combobox.tsx";
import { ControlGroup, Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";
import { NumberInput } from "../ui/number-input.tsx";
import type { FormState } from "../ui/use-form.ts";
import type { SubscriptionValues } from "./subscription-values.ts";

interface FieldsProps {
  form: Pick<FormState<SubscriptionValues>, "values" | "bind">;
}

export function useListedLabels({ topic, manager }: { topic: string; manager: string }): ListedLabel[] {
  return useQuery(useTRPC().topics.get.queryOptions(topic ? { name: topic, manager } : skipToken)).data?.labels ?? [];
}

function LabelsField({ form }: FieldsProps): ReactNode {
  const { value, onChange } = form.bind("labels");
  const descriptions = new Map(useListedLabels(form.values).map(({ name, description }) => [name, description]));
  return (
    <Field
      optional
      label="Labels"
      name="labels"
      hint="With none, it wants every label. In a pattern, * is any text; between slashes, + is one level and # any number."
    >
      <Combobox
        allowCustom
        placeholder="Pick a label, or type a pattern such as invoice.*"
        options={[...descriptions.keys()].filter((name) => !value.includes(name))}
        hintOf={(name) => descriptions.get(name)}
        value=""
        onChange={(label) => onChange([...new Set([...value, label])])}
      />
      <ul aria-label="Wanted labels" className="flex flex-wrap gap-1.5 empty:hidden">
        {[...new Set(value)].map((label) => (
          <li key={label} className="flex max-w-full items-center rounded-md border pl-2">
            <code className="wrap-anywhere min-w-0 text-xs">{label}</code>
            <IconButton
              size="sm"
              icon={X}
              label={`Remove ${label}`}
              onClick={() => onChange(value.filter((other) => other !== label))}
            />
          </li>
        ))}
      </ul>
    </Field>
  );
}

/** Which of the topic's messages it wants. */
export function FilterFields({ form }: FieldsProps): ReactNode {
  const { conditions } = form.values;
  // A subscription's conditions are written as a rule's are, so they are checked as part of a blank rule.
  const draft = conditions.length > 0 ? draftOf({ ...ruleValuesOf(), conditions }) : null;
  const checked = useAnswer(useTRPC().rules.check.mutationOptions(), draft);
  return (
    <>
      <LabelsField form={form} />
      <Field optional label="Conditions" name="conditions" hint="All must hold.">
        <ControlGroup className="space-y-3">
          <ConditionFields faults={checked.output?.errors ?? []} {...form.bind("conditions")} />
        </ControlGroup>
      </Field>
    </>
  );
}

export function DestinationField({ form }: FieldsProps): ReactNode {
  const { destination, manager } = form.values;
  return destination === "queue" ? (
    <Field label="Queue or topic" name="queue" hint="For one on another manager, type queue@MANAGER.">
      <QueuePicker topics manager={manager} {...form.bind("queue")} />
    </Field>
  ) : (
    <>
      <Field label="URL" name="webhook.url">
        <Input required mono inputMode="url" placeholder="https://example.com/webhooks" {...form.bind("url")} />
      </Field>
      <BatchFields form={form} name="webhook.batch" />
    </>
  );
}

export function DeliveryFields({ form }: FieldsProps): ReactNode {
  return (
    <>
      <LimitFields form={form} prefix="webhook." defaultTimeout={15} />
      <Field
        label="Greatest backlog"
        name="maxDepth"
        hint="While this many copies wait, further ones become dead letters."
      >
        <NumberInput min={1} placeholder="100000" {...form.bind("maxDepth")} />
      </Field>
    </>
  );
}
