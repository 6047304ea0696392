"use client";

import { skipToken, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { problemOf } from "../api/problem.ts";
import { useTRPC } from "../api/trpc.ts";
import { ManagerPicker, QueuePicker } from "../queues/name-pickers.tsx";
import { Callout } from "../ui/callout.tsx";
import { Card } from "../ui/card.tsx";
import { ChoiceCards } from "../ui/choice-cards.tsx";
import { Field } from "../ui/field.tsx";
import { pluralise } from "../ui/format.ts";
import { DescriptionField, NameField } from "../ui/name-fields.tsx";
import { Select } from "../ui/select.tsx";
import { Switch } from "../ui/switch.tsx";
import type { FormState } from "../ui/use-form.ts";
import { processingTypes, type Trigger, unmatchedOptions } from "./trigger-facts.tsx";

export type TriggerValues = Omit<Trigger, "etag" | "status" | "serializedBy" | "watches" | "updatedAt">;

/** Where the form's queue leads. It fails with the reason if a trigger cannot watch that. */
export function useWatched({ queue, manager }: TriggerValues): UseQueryResult<Trigger["watches"], unknown> {
  return useQuery(useTRPC().triggers.watchable.queryOptions(queue ? { name: queue, manager } : skipToken));
}

function QueueCheck({ values }: { values: TriggerValues }): ReactNode {
  const { name, queue, manager } = values;
  const trpc = useTRPC();
  const { data: watched, error: unwatchable } = useWatched(values);
  const { data, error } = useQuery(
    trpc.queues.get.queryOptions(watched ? { name: watched.queue, manager: watched.manager } : skipToken),
  );
  const { data: list } = useQuery(trpc.triggers.list.queryOptions(watched ?? skipToken));
  if (unwatchable ?? error) return <Callout tone="warning">{problemOf(unwatchable ?? error).detail}</Callout>;
  if (!data)
    return (
      queue && (
        <p aria-busy className="py-5 text-muted">
          Checking {queue}…
        </p>
      )
    );
  const others =
    list?.triggers.filter((other) => (other.name !== name || other.manager !== manager) && other.enabled) ?? [];
  const serializer = others.find((other) => other.serializedBy === other.name);
  return (
    <Callout tone="success" title={`${queue} can be watched`}>
      {data.manager !== manager &&
        `The trigger will watch ${data.name} on ${data.manager}, and the queues in its rules are looked up there. `}
      {data.depth > 0
        ? `It holds ${pluralise(data.depth, "message")}. Before the trigger is saved, you are shown what it would do to those that wait.`
        : "It is empty now."}
      {others.length > 0 && ` Also watched by ${others.map((other) => other.name).join(", ")}.`}
      {serializer && ` ${serializer.name} is serialized, so this trigger will be too.`}
    </Callout>
  );
}

export function QueueStep({ form, isNew }: { form: FormState<TriggerValues>; isNew: boolean }): ReactNode {
  const { values } = form;
  const transactional = values.processing === "transactional";
  return (
    <>
      <Card title="What it watches">
        <div className="grid gap-4 sm:grid-cols-2">
          {isNew && <NameField {...form.bind("name")} />}
          <DescriptionField {...form.bind("description")} />
          <Field label="Queue" name="queue" hint="A local or remote queue, or QUEUE@MANAGER.">
            <QueuePicker manager={values.manager} {...form.bind("queue")} />
          </Field>
          {isNew && (
            <Field label="Manager" name="manager">
              <ManagerPicker {...form.bind("manager")} />
            </Field>
          )}
        </div>
        <QueueCheck values={values} />
      </Card>
      <Card title="Processing">
        <ChoiceCards label="Processing type" choices={processingTypes} {...form.bind("processing")} />
        {values.processing !== "peek" && (
          <Field label="A message that no rule matches" name="unmatched" className="sm:max-w-xs">
            <Select options={unmatchedOptions} {...form.bind("unmatched")} />
          </Field>
        )}
        <Field
          inline
          label="Serialized"
          name="serialized"
          hint={
            transactional
              ? "A transactional trigger is always serialized."
              : "Finishes one message, retries included, before the next. It applies to every trigger on the queue."
          }
        >
          <Switch {...form.bind("serialized")} {...(transactional && { value: true, disabled: true })} />
        </Field>
        <Field inline label="Enabled" name="enabled" hint="While this is off, the trigger does nothing.">
          <Switch {...form.bind("enabled")} />
        </Field>
      </Card>
    </>
  );
}
