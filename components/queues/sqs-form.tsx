"use client";

import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { Card } from "../ui/card.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { KeyValueEditor, StringListEditor } from "../ui/list-editor.tsx";
import { NumberField } from "../ui/number-field.tsx";
import { NumberInput } from "../ui/number-input.tsx";
import { Select } from "../ui/select.tsx";
import { Switch } from "../ui/switch.tsx";
import { type Queue, refOf } from "./queue-data.ts";

type Settings = NonNullable<Queue["sqs"]>;

type Values = Omit<Settings, "tags" | "redrivePermission"> & {
  tags: [string, string][];
  redrivePermission: (typeof permissions)[number]["value"];
};

const scopes = [
  { value: "queue", label: "The queue" },
  { value: "messageGroup", label: "Each group" },
] as const;

const permissions = [
  { value: "unset", label: "Any queue (no policy)" },
  { value: "allowAll", label: "Any queue" },
  { value: "denyAll", label: "No queue" },
  { value: "byQueue", label: "These queues" },
] as const;

/** What a queue has until SQS settings are saved for it. */
const defaults: Settings = {
  visibilityTimeoutSeconds: 30,
  delaySeconds: 0,
  receiveWaitSeconds: 0,
  maxMessageBytes: 1_048_576,
  messageRetentionSeconds: null,
  contentBasedDeduplication: false,
  deduplicationScope: "queue",
  fifoThroughputLimit: "perQueue",
  redrivePermission: null,
  deadLetterSources: [],
  tags: {},
};

function valuesOf({ sqs }: Queue): Values {
  const { tags, redrivePermission, ...rest } = sqs ?? defaults;
  return { ...rest, tags: Object.entries(tags), redrivePermission: redrivePermission ?? "unset" };
}

function settingsOf({ tags, redrivePermission, deadLetterSources, ...rest }: Values): Settings {
  const named = deadLetterSources.map((name) => name.trim()).filter(Boolean);
  return {
    ...rest,
    // SQS allows the limit for each group only with that scope. It has no effect here, so the form does not show it.
    fifoThroughputLimit: rest.deduplicationScope === "queue" ? "perQueue" : rest.fifoThroughputLimit,
    tags: Object.fromEntries(tags),
    redrivePermission: redrivePermission === "unset" ? null : redrivePermission,
    deadLetterSources: redrivePermission === "byQueue" ? named : [],
  };
}

export function SqsForm({ queue, url }: { queue: Queue; url: string }): ReactNode {
  const patch = useAction(useTRPC().queues.patch.mutationOptions(), { success: "SQS settings saved" });
  const form = useObjectForm({
    kind: "queue",
    object: queue,
    valuesOf,
    groups: [["redrivePermission", "deadLetterSources"]],
    settingOf: (field) => `sqs.${field}`,
    save: (values, condition) => patch.submit({ ...refOf(queue), ...condition, sqs: settingsOf(values) }),
  });
  const fifo = queue.name.endsWith(".fifo");
  const seconds = (key: "visibilityTimeoutSeconds" | "delaySeconds" | "receiveWaitSeconds") => ({
    name: `sqs.${key}`,
    unit: "seconds",
    ...form.bind(key),
  });
  return (
    <Form form={form} submitLabel="Save SQS settings">
      <div className="grid items-start gap-4 md:grid-cols-2">
        <Card
          title={fifo ? "As a FIFO queue of SQS" : "As a standard queue of SQS"}
          description="These apply to what is sent and received through SQS."
        >
          <Field label="Queue URL">
            <CodeBlock code={url} label="queue URL" />
          </Field>
          <div className="grid gap-4 sm:grid-cols-2">
            <NumberField label="Visibility timeout" max={43_200} {...seconds("visibilityTimeoutSeconds")} />
            <NumberField label="Delivery delay" max={900} {...seconds("delaySeconds")} />
            <NumberField label="A receive waits" max={20} {...seconds("receiveWaitSeconds")} />
            <NumberField
              label="Largest message"
              name="sqs.maxMessageBytes"
              unit="bytes"
              min={1024}
              max={defaults.maxMessageBytes}
              {...form.bind("maxMessageBytes")}
            />
          </div>
          <Field
            optional
            label="Message retention"
            name="sqs.messageRetentionSeconds"
            hint="A message that waits longer becomes a dead letter. With none, it waits for ever."
          >
            <NumberInput min={60} max={1_209_600} unit="seconds" {...form.bind("messageRetentionSeconds")} />
          </Field>
          {fifo && (
            <>
              <Field label="Deduplicates within" name="sqs.deduplicationScope">
                <Select options={scopes} {...form.bind("deduplicationScope")} />
              </Field>
              <Field
                inline
                label="Deduplicate by content"
                name="sqs.contentBasedDeduplication"
                hint="A message with no deduplication id is known by its body."
              >
                <Switch {...form.bind("contentBasedDeduplication")} />
              </Field>
            </>
          )}
        </Card>
        <Card
          title="Redrive and tags"
          description="The queue's RedrivePolicy is its backout queue and threshold, under Settings."
        >
          <Field
            label="May be the dead-letter queue of"
            name="sqs.redrivePermission"
            hint="Checked when an SQS client sets a RedrivePolicy."
          >
            <Select options={permissions} {...form.bind("redrivePermission")} />
          </Field>
          {form.values.redrivePermission === "byQueue" && (
            <Field label="Source queues" name="sqs.deadLetterSources">
              <StringListEditor noun="source queue" {...form.bind("deadLetterSources")} />
            </Field>
          )}
          <Field optional label="Tags" name="sqs.tags">
            <KeyValueEditor noun="tag" {...form.bind("tags")} />
          </Field>
        </Card>
      </div>
    </Form>
  );
}
