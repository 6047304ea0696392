"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { problemOf } from "../api/problem.ts";
import { type Inputs, useTRPC } from "../api/trpc.ts";
import { Button } from "../ui/button.tsx";
import { Code } from "../ui/code-block.tsx";
import { Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";
import { KeyValueEditor } from "../ui/list-editor.tsx";
import { NumberInput } from "../ui/number-input.tsx";
import { Select } from "../ui/select.tsx";
import { Switch } from "../ui/switch.tsx";
import type { FormState } from "../ui/use-form.ts";
import type { EndpointValues, WebhookValues } from "./endpoint-values.ts";
import { RetryField } from "./retry-field.tsx";

interface FieldsProps {
  form: Pick<FormState<WebhookValues>, "values" | "bind">;
  /** What leads the names of these settings in the API's input: "webhook." for a subscription. */
  prefix?: string;
}

/** The settings that a form which creates keeps folded away. */
export const furtherFields = ["auth", "headers", "retry", "timeoutSeconds", "rateLimit", "concurrencyLimit", "secret"];

export function UrlField({ value, onChange }: { value: string; onChange: (url: string) => void }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const fillIn = (failures: Inputs["inbox"]["url"]): Promise<unknown> =>
    queryClient.fetchQuery(trpc.inbox.url.queryOptions(failures)).then(
      ({ url }) => onChange(url),
      (error: unknown) => toast.error(problemOf(error).detail),
    );
  return (
    <Field label="URL" name="url" hint="A test inbox is built in. It shows what it receives on the endpoint's page.">
      <Input
        required
        mono
        inputMode="url"
        placeholder="https://example.com/webhooks"
        value={value}
        onChange={onChange}
      />
      <div className="flex flex-wrap gap-1">
        <Button size="sm" icon={Inbox} onClick={() => fillIn({})}>
          Use a test inbox
        </Button>
        <Button size="sm" variant="ghost" onClick={() => fillIn({ failFirst: 1 })}>
          One that fails once
        </Button>
        <Button size="sm" variant="ghost" onClick={() => fillIn({ failShare: 0.3 })}>
          One that fails 30%
        </Button>
      </div>
    </Field>
  );
}

const authTypes = [
  { value: "none", label: "The signature alone" },
  { value: "bearer", label: "Bearer token" },
  { value: "basic", label: "User name and password" },
  { value: "header", label: "A secret header" },
] as const;

const credentials = {
  basic: ["Password", "password"],
  bearer: ["Token", "token"],
  header: ["Header value", "value"],
} as const;

export function RequestFields({
  form,
  prefix = "",
  storedType,
}: FieldsProps & { storedType?: EndpointValues["authType"] }): ReactNode {
  const { authType } = form.values;
  const stored = authType === storedType;
  return (
    <>
      <Field label="Authentication">
        <Select options={authTypes} {...form.bind("authType")} />
      </Field>
      {authType === "basic" && (
        <Field label="User name" name={`${prefix}auth.username`}>
          <Input {...form.bind("username")} />
        </Field>
      )}
      {authType === "header" && (
        <Field label="Header name" name={`${prefix}auth.name`}>
          <Input required mono placeholder="X-Api-Key" {...form.bind("headerName")} />
        </Field>
      )}
      {authType !== "none" && (
        <Field
          label={credentials[authType][0]}
          name={`${prefix}auth.${credentials[authType][1]}`}
          hint="It is stored encrypted, and never shown."
        >
          <Input
            type="password"
            autoComplete="new-password"
            required={!stored}
            placeholder={stored ? "Leave blank to keep it" : undefined}
            {...form.bind("credential")}
          />
        </Field>
      )}
      <Field
        label="Headers"
        name={`${prefix}headers`}
        hint="Sent with every call. Values are stored encrypted, and viewers see [secret]."
      >
        <KeyValueEditor noun="header" {...form.bind("headers")} />
      </Field>
    </>
  );
}

export function LimitFields({
  form,
  prefix = "",
  defaultTimeout,
}: FieldsProps & { defaultTimeout: number }): ReactNode {
  return (
    <>
      <RetryField name={`${prefix}retry`} {...form.bind("retry")} />
      <div className="grid gap-4 sm:grid-cols-3">
        <Field label="Timeout" name={`${prefix}timeoutSeconds`} hint="In seconds.">
          <NumberInput
            min={0.1}
            max={300}
            step="any"
            placeholder={String(defaultTimeout)}
            {...form.bind("timeoutSeconds")}
          />
        </Field>
        <Field label="Rate limit" name={`${prefix}rateLimit`} hint="Calls a second.">
          <NumberInput min={0.001} step="any" placeholder="None" {...form.bind("rateLimit")} />
        </Field>
        <Field label="Concurrency limit" name={`${prefix}concurrencyLimit`} hint="Calls at once.">
          <NumberInput min={1} placeholder="None" {...form.bind("concurrencyLimit")} />
        </Field>
      </div>
    </>
  );
}

export function DeliveryFields({ form }: { form: Pick<FormState<EndpointValues>, "values" | "bind"> }): ReactNode {
  const listenHint = (
    <>
      Its webhooks wait for <Code>signalbox listen</Code> on your machine. The URL is not called.
    </>
  );
  return (
    <>
      <LimitFields form={form} defaultTimeout={30} />
      <Field inline label="Hold for a listener" name="listen" hint={listenHint}>
        <Switch {...form.bind("listen")} />
      </Field>
    </>
  );
}

export function OwnSecretField({
  prefix = "",
  ...props
}: {
  prefix?: string;
  value: string;
  onChange: (secret: string) => void;
}): ReactNode {
  return (
    <Field optional label="Your own signing secret" name={`${prefix}secret`} hint="Leave it blank to have one made.">
      <Input mono placeholder="whsec_…" {...props} />
    </Field>
  );
}
