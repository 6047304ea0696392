"use client";

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { RecentChanges } from "../changes/recent-changes.tsx";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { EndpointPicker } from "../endpoints/endpoint-picker.tsx";
import { IconButton } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Section } from "../ui/card.tsx";
import { Code } from "../ui/code-block.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { StringListEditor } from "../ui/list-editor.tsx";
import { NameField } from "../ui/name-fields.tsx";
import { NumberField } from "../ui/number-field.tsx";
import { Select } from "../ui/select.tsx";
import { Switch } from "../ui/switch.tsx";
import { type Alert, alertTypes } from "./alert-types.ts";

const blank: Omit<Alert, "updatedAt" | "etag" | "firing"> = {
  name: "",
  description: "",
  type: "oldestAge",
  enabled: true,
  match: "*",
  ageSeconds: 300,
  count: 1,
  forSeconds: 0,
  endpoint: null,
  emails: [],
};

function valuesOf(alert = blank): Omit<typeof blank, "endpoint"> & { endpoint: string } {
  const { name, description, type, enabled, match, ageSeconds, count, forSeconds, endpoint, emails } = alert;
  return { name, description, type, enabled, match, ageSeconds, count, forSeconds, endpoint: endpoint ?? "", emails };
}

const types = Object.entries(alertTypes).map(([value, { label }]) => ({ value: value as Alert["type"], label }));

interface AlertFormProps {
  /** Without one, the form creates. */
  alert?: Alert;
  canMail: boolean;
  onClose: () => void;
}

function AlertFields({ alert, canMail, onClose }: AlertFormProps): ReactNode {
  const { alerts } = useTRPC();
  const put = useAction(alerts.put.mutationOptions(), {
    success: alert ? "Alert saved" : "Alert created",
    onSuccess: onClose,
  });
  const form = useObjectForm({
    kind: "alert",
    object: alert,
    valuesOf,
    groups: [["type", "match", "ageSeconds", "count"]],
    save: (values, condition) =>
      put.submit({
        ...values,
        ...condition,

        endpoint: values.endpoint || null,
        emails: values.emails.map((email) => email.trim()).filter(Boolean),
      }),
  });
  const { type, emails } = form.values;
  return (
    <Form form={form} submitLabel={alert ? "Save alert" : "Create alert"} onCancel={onClose}>
      {!alert && <NameField {...form.bind("name")} />}
      <Field label="Fires when" name="type" hint={alertTypes[type].hint}>
        <Select options={types} {...form.bind("type")} />
      </Field>
      <Field
        label={`${alertTypes[type].watches} to watch`}
        name="match"
        hint="A name in which * stands for anything, with an optional @MANAGER."
      >
        <Input required mono {...form.bind("match")} />
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        {type === "oldestAge" && (
          <NumberField
            label="Age"
            name="ageSeconds"
            unit="seconds"
            min={1}
            hint="Counted from arrival."
            {...form.bind("ageSeconds")}
          />
        )}
        {type === "deadLetters" && (
          <NumberField label="At least" name="count" unit="messages" min={1} {...form.bind("count")} />
        )}
        {(type === "endpointFailing" || type === "channelRetrying") && (
          <NumberField label="At least" name="count" unit="failures in a row" min={1} {...form.bind("count")} />
        )}
        <NumberField
          label="Lasting for"
          name="forSeconds"
          unit="seconds"
          max={86_400}
          hint="0 fires at the next check."
          {...form.bind("forSeconds")}
        />
      </div>
      <Field
        optional
        label="Call an endpoint"
        name="endpoint"
        hint="A signed webhook, once on firing and once on recovery."
        className="border-t pt-4"
      >
        <div className="flex items-center gap-1">
          <div className="min-w-0 flex-1">
            <EndpointPicker {...form.bind("endpoint")} />
          </div>
          {form.values.endpoint && (
            <IconButton size="sm" icon={X} label="Call no endpoint" onClick={() => form.set({ endpoint: "" })} />
          )}
        </div>
      </Field>
      <Field optional label="Send mail to" name="emails" hint="Up to 10 addresses.">
        <StringListEditor noun="address" placeholder="on-call@example.com" {...form.bind("emails")} />
      </Field>
      {!canMail && emails.length > 0 && (
        <Callout tone="warning">
          No mail can be sent until the operator sets <Code>SIGNALBOX_SMTP_URL</Code>.
        </Callout>
      )}
      <Field optional label="Description" name="description" className="border-t pt-4">
        <Input {...form.bind("description")} />
      </Field>
      <Field inline label="Enabled" name="enabled" hint="Disabled while it fires, it sends no recovery.">
        <Switch {...form.bind("enabled")} />
      </Field>
    </Form>
  );
}

/** An alert has no page of its own, so its changes are listed under its form. */
export function AlertForm(props: AlertFormProps): ReactNode {
  const { alert } = props;
  return (
    <>
      <AlertFields key={alert?.name} {...props} />
      {alert && (
        <Section title="Changes" className="border-t pt-4">
          <RecentChanges kind="alert" object={alert} />
        </Section>
      )}
    </>
  );
}
