"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { AddressLink } from "../managers/address-link.tsx";
import { refOf } from "../queues/queue-data.ts";
import { paths } from "../shell/paths.ts";
import { Callout } from "../ui/callout.tsx";
import { Card } from "../ui/card.tsx";
import { Code, CodeBlock } from "../ui/code-block.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { providers, type Source } from "./providers.ts";

const loopback = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/;

export function SecretForm({ source }: { source: Source }): ReactNode {
  const patch = useAction(useTRPC().sources.patch.mutationOptions(), { success: "Secret saved" });
  const form = useObjectForm({
    kind: "source",
    object: source,
    valuesOf: () => ({ secret: "" }),
    secrets: ["secret"],
    save: (values, condition) => patch.submit({ ...refOf(source), ...condition, ...values }),
  });
  const { hasSecret } = source;
  return (
    <Form form={form} submitLabel={hasSecret ? "Replace secret" : "Save secret"}>
      <Field
        label="Signing secret"
        name="secret"
        hint={
          hasSecret
            ? "One is stored, encrypted, and is never shown. A new one takes its place at once."
            : "Until it has one, the source refuses every event. Those can be checked again afterwards."
        }
      >
        <Input
          required
          mono
          type="password"
          autoComplete="new-password"
          placeholder={hasSecret ? "••••••••••••" : undefined}
          {...form.bind("secret")}
        />
      </Field>
    </Form>
  );
}

export function SourceSetup({ source }: { source: Source }): ReactNode {
  const { registration, secret } = providers[source.provider];
  const { header, algorithm, encoding, eventIdHeader, eventIdField } = source.hmac;
  const plain = source.provider === "hmac";
  return (
    <div className="grid max-w-3xl gap-4">
      <Card title="1. Give the provider this URL">
        <p>{registration}</p>
        <CodeBlock label="URL" code={source.url} />
        {plain && (
          <p className="text-muted">
            It expects <Code>{algorithm}</Code> as <Code>{encoding}</Code> in <Code>{header}</Code>. Change that under
            Settings.
          </p>
        )}
        {loopback.test(source.url) && (
          <Callout tone="warning">
            Only this machine can reach that address. The operator sets a public one with{" "}
            <Code>SIGNALBOX_PUBLIC_URL</Code>.
          </Callout>
        )}
      </Card>
      <Card title="2. Give the source the secret">
        <p>{secret}</p>
        <SecretForm source={source} />
      </Card>
      <Card title="3. Send a test event">
        <p>
          Each verified request becomes a message on <AddressLink {...source} />, with its headers.{" "}
          {plain && !eventIdHeader && !eventIdField
            ? "To drop repeats, say under Settings where the event's id is."
            : "A repeat of an event within 24 hours is dropped."}{" "}
          One with a wrong signature is answered with 401, and listed under{" "}
          <Link href={paths.source(source.name, { manager: source.manager, tab: "refusals" })} className="link">
            Refused requests
          </Link>{" "}
          with its cause.
        </p>
      </Card>
    </div>
  );
}
