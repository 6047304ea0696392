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
import { NumberInput } from "../ui/number-input.tsx";
import { Switch } from "../ui/switch.tsx";
import type { FormState } from "../ui/use-form.ts";
import type { EndpointValues, WebhookFieldsProps } from "./endpoint-values.ts";
import { RetryField } from "./retry-field.tsx";

/** The settings that a form which creates keeps folded away. */
export const furtherFields = [
  "auth",
  "clientCertificate",
  "certificateAuthority",
  "headers",
  "retry",
  "timeoutSeconds",
  "rateLimit",
  "concurrencyLimit",
  "secret",
];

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

export function LimitFields({
  form,
  prefix = "",
  defaultTimeout,
}: WebhookFieldsProps & { defaultTimeout: number }): ReactNode {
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
