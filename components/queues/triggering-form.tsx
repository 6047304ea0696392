"use client";

import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { NumberInput } from "../ui/number-input.tsx";
import { Select } from "../ui/select.tsx";
import { Switch } from "../ui/switch.tsx";
import { ProcessPicker, QueuePicker } from "./name-pickers.tsx";
import { type Queue, refOf } from "./queue-data.ts";

const types = [
  { value: "first", label: "On the first message" },
  { value: "every", label: "On every message" },
  { value: "depth", label: "At a depth" },
  { value: "none", label: "Never" },
] as const;

const rearmings = [
  { value: "auto", label: "By itself" },
  { value: "manual", label: "By hand" },
] as const;

type Values = Pick<NonNullable<Queue["triggering"]>, "enabled" | "type" | "data" | "rearm"> &
  Record<"depth" | "minPriority" | "maxWaitSeconds", number | null> & {
    setUp: boolean;
    process: string;
    initiationQueue: string;
    /** MQSC's blank INITQ, which saving another field must not turn into the default. */
    noInitiationQueue: boolean;
  };

function valuesOf({ triggering }: Queue): Values {
  return {
    setUp: triggering !== null,
    enabled: triggering?.enabled ?? true,
    type: triggering?.type ?? "first",
    depth: triggering?.depth ?? 1,
    minPriority: triggering?.minPriority ?? 0,
    data: triggering?.data ?? "",
    process: triggering?.process ?? "",
    initiationQueue: triggering?.initiationQueue ?? "",
    noInitiationQueue: triggering?.initiationQueue === "",
    rearm: triggering?.rearm ?? "auto",
    maxWaitSeconds: triggering?.maxWaitSeconds ?? null,
  };
}

export function TriggeringForm({ queue }: { queue: Queue }): ReactNode {
  const { triggering, manager } = queue;
  const patch = useAction(useTRPC().queues.patch.mutationOptions(), {
    success: (saved) => (saved.triggering ? "Triggering saved" : "Triggering removed"),
  });
  const form = useObjectForm({
    kind: "queue",
    object: queue,
    valuesOf,
    groups: [["setUp", ...(Object.keys(valuesOf(queue)) as (keyof Values)[])]],
    settingOf: (field) => `triggering.${field}`,
    save: ({ setUp: _, depth, minPriority, process, initiationQueue, noInitiationQueue, ...rest }, condition) =>
      patch.submit({
        ...refOf(queue),
        ...condition,
        triggering: {
          ...rest,
          depth: depth ?? 1,
          minPriority: minPriority ?? 0,
          process: process || null,
          initiationQueue: initiationQueue || (noInitiationQueue ? "" : null),
        },
      }),
  });
  function removeTriggering(): void {
    form.reset();
    patch.run({ ...refOf(queue), triggering: null, ifMatch: queue.etag });
  }
  const remove = triggering && (
    <Button changes variant="ghost" onClick={removeTriggering}>
      Remove
    </Button>
  );
  return (
    <Card title="Triggering" description="Starts a process or a channel when this queue needs serving.">
      <Form form={form} submitLabel={triggering ? "Save triggering" : "Set up triggering"} actions={remove}>
        <Field inline label="Enabled" name="triggering.enabled">
          <Switch {...form.bind("enabled")} />
        </Field>
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Fires" name="triggering.type">
            <Select options={types} {...form.bind("type")} />
          </Field>
          <Field label="Lowest priority that counts" name="triggering.minPriority">
            <NumberInput required min={0} max={9} {...form.bind("minPriority")} />
          </Field>
          {form.values.type === "depth" && (
            <>
              <Field label="Depth" name="triggering.depth">
                <NumberInput required min={1} {...form.bind("depth")} />
              </Field>
              <Field label="Arms again" name="triggering.rearm">
                <Select options={rearmings} {...form.bind("rearm")} />
              </Field>
              <Field
                optional
                label="Longest wait"
                name="triggering.maxWaitSeconds"
                className="sm:col-span-2"
                hint="It also fires below the depth, once the oldest message is this old."
              >
                <NumberInput step="any" unit="seconds" {...form.bind("maxWaitSeconds")} />
              </Field>
            </>
          )}
          <Field label="Process" name="triggering.process">
            <ProcessPicker manager={manager} noneLabel="None" {...form.bind("process")} />
          </Field>
          <Field label="Initiation queue" name="triggering.initiationQueue">
            <QueuePicker
              manager={manager}
              type="local"
              noneLabel={form.values.noInitiationQueue ? "None" : "The default"}
              {...form.bind("initiationQueue")}
            />
          </Field>
        </div>
        <Field
          optional
          label="Trigger data"
          name="triggering.data"
          hint={queue.type === "transmission" ? "The name of the channel to start." : "Passed to the process."}
        >
          <Input mono {...form.bind("data")} />
        </Field>
      </Form>
    </Card>
  );
}
