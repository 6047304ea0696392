"use client";

import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { refOf } from "../queues/queue-data.ts";
import { Card } from "../ui/card.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { NumberField } from "../ui/number-field.tsx";
import { Select } from "../ui/select.tsx";
import { providers, type Source } from "./providers.ts";
import { SourceFields } from "./source-fields.tsx";

export function SourceSettings({ source }: { source: Source }): ReactNode {
  const patch = useAction(useTRPC().sources.patch.mutationOptions(), { success: "Settings saved" });
  const form = useObjectForm({
    kind: "source",
    object: source,
    valuesOf: ({ provider, queue, description, toleranceSeconds, hmac }) => ({
      ...{ provider, queue, description, toleranceSeconds, ...hmac },
      eventIdHeader: hmac.eventIdHeader ?? "",
      eventIdField: hmac.eventIdField ?? "",
    }),
    settingOf: (field) => (field in source.hmac ? `hmac.${field}` : field),
    save: ({ header, algorithm, encoding, eventIdHeader, eventIdField, ...settings }, condition) =>
      patch.submit({
        ...refOf(source),
        ...condition,
        ...settings,
        hmac: { header, algorithm, encoding, eventIdHeader: eventIdHeader || null, eventIdField: eventIdField || null },
      }),
  });
  const chosen = form.values.provider;
  return (
    <Form form={form} submitLabel="Save settings" className="max-w-5xl">
      <div className="grid items-start gap-4 md:grid-cols-2">
        <Card title="Source">
          <SourceFields form={form} manager={source.manager} />
        </Card>
        <Card title="Verification">
          {chosen === "hmac" && (
            <>
              <Field label="Signature header" name="hmac.header" hint="A prefix in it, such as sha256=, is ignored.">
                <Input required mono {...form.bind("header")} />
              </Field>
              <div className="grid gap-4 sm:grid-cols-2">
                <Field label="Algorithm" name="hmac.algorithm">
                  <Select options={["sha256", "sha512", "sha1"]} {...form.bind("algorithm")} />
                </Field>
                <Field label="Encoding" name="hmac.encoding">
                  <Select options={["hex", "base64"]} {...form.bind("encoding")} />
                </Field>
                <Field optional label="Event id header" name="hmac.eventIdHeader" hint="For dropping repeats.">
                  <Input mono {...form.bind("eventIdHeader")} />
                </Field>
                <Field optional label="Event id field" name="hmac.eventIdField" hint="Or a top-level JSON field.">
                  <Input mono {...form.bind("eventIdField")} />
                </Field>
              </div>
            </>
          )}
          {providers[chosen].signsTime ? (
            <NumberField
              label="Tolerance"
              name="toleranceSeconds"
              unit="seconds"
              min={1}
              max={86_400}
              hint="How far the signed timestamp may be from the server's clock."
              {...form.bind("toleranceSeconds")}
            />
          ) : (
            <p className="text-muted">
              Only the body is signed, so a captured request stays valid. Keep the URL on HTTPS.
            </p>
          )}
        </Card>
      </div>
    </Form>
  );
}
