"use client";

import { Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { BatchFields } from "../../endpoints/batch-fields.tsx";
import { type BatchValues, batchInputOf, batchValuesOf } from "../../endpoints/batch-values.ts";
import { EndpointPicker } from "../../endpoints/endpoint-picker.tsx";
import { Field } from "../../ui/field.tsx";
import { Select } from "../../ui/select.tsx";
import { Switch } from "../../ui/switch.tsx";
import type { ActionForm, ActionProps } from "./action-form.ts";
import { placeholder, TemplateField } from "./template-field.tsx";

export interface WebhookValues extends BatchValues {
  endpoint: string;
  path: string;
  reply: boolean;
  cloudEvent: "" | "binary" | "structured";
}

const cloudEventModes = [
  { value: "", label: "No" },
  { value: "binary", label: "In binary mode" },
  { value: "structured", label: "In structured mode" },
] as const;

function WebhookFields({ form, faults }: ActionProps): ReactNode {
  return (
    <>
      <Field label="Endpoint" name="action.endpoint">
        <EndpointPicker {...form.bind("endpoint")} />
      </Field>
      <TemplateField
        {...{ form, faults }}
        label="Path"
        setting="path"
        example={`/orders/${placeholder("json.id")}`}
        hint="Added to the endpoint's URL."
      />
      <BatchFields form={form} name="action.batch" />
    </>
  );
}

function WebhookOptions({ form }: ActionProps): ReactNode {
  return (
    <>
      <Field label="Send as a CloudEvent" name="action.cloudEvent">
        <Select options={cloudEventModes} {...form.bind("cloudEvent")} />
      </Field>
      <Field inline label="Reply" name="action.reply" hint="Puts the response on the message's reply-to queue.">
        <Switch {...form.bind("reply")} />
      </Field>
    </>
  );
}

export const webhook: ActionForm<"webhook", WebhookValues> = {
  label: "Webhook",
  icon: Webhook,
  purpose: "Calls an endpoint, signed and retried.",
  blank: { endpoint: "", path: "", reply: false, cloudEvent: "", ...batchValuesOf() },
  valuesOf: ({ endpoint, path = "", reply = false, cloudEvent, batch }) => ({
    endpoint,
    path,
    reply,
    cloudEvent: cloudEvent ?? "",
    ...batchValuesOf(batch),
  }),
  actionOf: ({ endpoint, path, reply, cloudEvent, ...rest }) => ({
    type: "webhook",
    endpoint,
    path: path || undefined,
    reply: reply || undefined,
    cloudEvent: cloudEvent || undefined,
    batch: batchInputOf(rest),
  }),
  standIns: ({ endpoint }) => ({ endpoint: endpoint || "-", batched: false }),
  summary: ({ endpoint, batch }) => [batch ? "Batched webhook to" : "Webhook to", endpoint],
  Fields: WebhookFields,
  Options: WebhookOptions,
  hasOptions: ({ reply, cloudEvent }) => Boolean(reply || cloudEvent),
};
