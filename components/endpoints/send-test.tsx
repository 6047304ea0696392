"use client";

import { type ReactNode, useState } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { HeaderList } from "../messages/header-list.tsx";
import { BodyViewer } from "../ui/body-viewer.tsx";
import { Card } from "../ui/card.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { formatDuration } from "../ui/format.ts";
import { Input, Textarea } from "../ui/input.tsx";
import { useForm } from "../ui/use-form.ts";
import { lackedCredentials } from "./attempt-result.ts";
import { AttemptBadge } from "./endpoint-health.tsx";

type TestResult = Outputs["endpoints"]["test"];

export function TestAnswer({ result }: { result: TestResult }): ReactNode {
  const { ms, cause, detail, webhookId, response, responseHeaders = {} } = result;
  return (
    <Card title={`Took ${formatDuration(ms)}`} actions={<AttemptBadge attempt={result} />}>
      {detail && <p className="wrap-anywhere">{detail}</p>}
      {cause === "timeout" && <p>A call that timed out may still have been processed.</p>}
      {response && <BodyViewer label="Response body" body={response} contentType={responseHeaders["content-type"]} />}
      <HeaderList headers={responseHeaders} />
      {!lackedCredentials(result) && (
        <p className="wrap-anywhere text-muted text-xs">Sent with the webhook-id {webhookId}.</p>
      )}
    </Card>
  );
}

export function SendTest({ name }: { name: string }): ReactNode {
  const [result, setResult] = useState<TestResult>();
  const test = useAction(useTRPC().endpoints.test.mutationOptions(), { onSuccess: setResult });
  const form = useForm({ name, body: '{"type": "signalbox.test"}', contentType: "application/json" }, test.submit);
  return (
    <>
      <Form form={form} submitLabel="Send">
        <Field label="Body" name="body">
          <Textarea mono {...form.bind("body")} />
        </Field>
        <Field label="Content type" name="contentType">
          <Input required mono {...form.bind("contentType")} />
        </Field>
      </Form>
      <div role="status">{result && <TestAnswer result={result} />}</div>
    </>
  );
}
