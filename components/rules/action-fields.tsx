"use client";

import { type ReactNode, useState } from "react";
import { EndpointPicker } from "../endpoints/endpoint-picker.tsx";
import { RetryField } from "../endpoints/retry-field.tsx";
import { QueuePicker } from "../queues/name-pickers.tsx";
import { ChoiceCards } from "../ui/choice-cards.tsx";
import { Code } from "../ui/code-block.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";
import { KeyValueEditor, ListEditor, StringListEditor } from "../ui/list-editor.tsx";
import { NumberInput } from "../ui/number-input.tsx";
import { Select } from "../ui/select.tsx";
import { Switch } from "../ui/switch.tsx";
import type { FormState } from "../ui/use-form.ts";
import { CelEditor, FaultNote } from "./cel-editor.tsx";
import { actionTypes } from "./rule-summary.tsx";
import type { Fault, RuleValues } from "./rule-values.ts";

interface ActionProps {
  form: FormState<RuleValues>;
  faults: Fault[];
  /** Whose queues the pickers offer. */
  manager: string;
}

const cloudEventModes = [
  { value: "", label: "No" },
  { value: "binary", label: "In binary mode" },
  { value: "structured", label: "In structured mode" },
] as const;

function placeholder(expression: string): string {
  return `\${${expression}}`;
}

function faultIn(faults: Fault[], key: string): Fault | undefined {
  return faults.find(({ field }) => field.startsWith(`action.${key}`));
}

interface TemplateProps extends Omit<ActionProps, "manager"> {
  label: string;
  setting: "path" | "label" | "body";
  example: string;
  hint?: string;
}

function TemplateField({ form, faults, label, setting, example, hint }: TemplateProps): ReactNode {
  return (
    <Field optional={setting !== "body"} label={label} name={`action.${setting}`} hint={hint}>
      <CelEditor
        template
        tall={setting === "body"}
        label={label}
        placeholder={example}
        fault={faultIn(faults, setting)}
        {...form.bind(setting)}
      />
    </Field>
  );
}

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
    </>
  );
}

function ForwardFields({ form, faults, manager }: ActionProps): ReactNode {
  return (
    <>
      <Field label="Queues or topics" name="action.queues" hint="For one on another manager, type queue@MANAGER.">
        <ListEditor noun="queue" blank="" {...form.bind("queues")}>
          {(queue, change, label) => (
            <QueuePicker topics aria-label={label} manager={manager} value={queue} onChange={change} />
          )}
        </ListEditor>
      </Field>
      <TemplateField
        {...{ form, faults }}
        label="New label"
        setting="label"
        example={`Order ${placeholder("json.id")}`}
      />
    </>
  );
}

function CommandFields({ form, faults, manager }: ActionProps): ReactNode {
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Program" name="action.program" hint="The monitor must allow it.">
          <Input required mono placeholder="/usr/local/bin/load" {...form.bind("program")} />
        </Field>
        <Field label="Initiation queue" name="action.initiationQueue" hint="The one that your monitor serves.">
          <QueuePicker manager={manager} type="local" {...form.bind("initiationQueue")} />
        </Field>
      </div>
      <Field
        label="Arguments"
        name="action.args"
        hint="Each is a template and arrives whole. The body comes on standard input."
      >
        <StringListEditor ordered noun="argument" placeholder={placeholder("json.id")} {...form.bind("args")} />
        <FaultNote fault={faultIn(faults, "args")} />
      </Field>
      <Field label="Timeout" name="action.timeoutSeconds">
        <NumberInput
          min={0.1}
          step="any"
          unit="seconds"
          placeholder="300"
          className="max-w-48"
          {...form.bind("timeoutSeconds")}
        />
      </Field>
      <RetryField name="action.retry" {...form.bind("retry")} />
    </>
  );
}

const typeFields = { webhook: WebhookFields, forward: ForwardFields, command: CommandFields };

export function ActionFields(props: ActionProps): ReactNode {
  const { form, faults } = props;
  const { type, buildsBody, headers, contentType, reply, cloudEvent } = form.values;
  const [hasOptions] = useState(Boolean(headers.length || contentType || reply || cloudEvent));
  const TypeFields = typeFields[type];
  const bodyHint = (
    <>
      Otherwise it passes byte for byte. <Code>{placeholder("json.id")}</Code> inserts a value, escaped for its place.
    </>
  );
  return (
    <>
      <ChoiceCards label="Action" choices={actionTypes} {...form.bind("type")} />
      <TypeFields {...props} />
      <Field inline label="Build a new body" hint={bodyHint}>
        <Switch {...form.bind("buildsBody")} />
      </Field>
      {buildsBody && (
        <TemplateField
          {...{ form, faults }}
          label="Body template"
          setting="body"
          example={`{"text": "Order ${placeholder("json.id")}"}`}
        />
      )}
      <Disclosure
        summary="Headers and other options"
        open={hasOptions}
        fields={["action.headers", "action.contentType"]}
      >
        <Field label="Headers" name="action.headers" hint="Each value is a template.">
          <KeyValueEditor noun="header" {...form.bind("headers")} />
          <FaultNote fault={faultIn(faults, "headers")} />
        </Field>
        <Field
          optional
          label="Content type"
          name="action.contentType"
          hint="It decides how values are escaped in a new body."
        >
          <Input
            mono
            placeholder={buildsBody ? "application/json" : "The message's own"}
            {...form.bind("contentType")}
          />
        </Field>
        {type === "webhook" && (
          <>
            <Field label="Send as a CloudEvent">
              <Select options={cloudEventModes} {...form.bind("cloudEvent")} />
            </Field>
            <Field inline label="Reply" hint="Puts the response on the message's reply-to queue.">
              <Switch {...form.bind("reply")} />
            </Field>
          </>
        )}
      </Disclosure>
    </>
  );
}
