"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Select } from "../ui/select.tsx";
import { useForm } from "../ui/use-form.ts";
import { AttemptResult } from "./attempt-result.tsx";
import type { Opening } from "./endpoint-form.tsx";
import { Example } from "./event-type-picker.tsx";
import { explainFailure } from "./explain.ts";
import type { Endpoint, EventType } from "./portal-data.ts";

type Result = Outputs["portal"]["sendTest"];

function Outcome({ result }: { result: Result }): ReactNode {
  const { happened, advice } = explainFailure(result);
  return (
    <>
      {result.delivered ? (
        <Callout tone="success" title="Your server accepted the test event" />
      ) : (
        <Callout tone="danger" title={happened}>
          {advice}
        </Callout>
      )}
      <AttemptResult attempt={result} name="the test" />
    </>
  );
}

function Test({
  endpoint,
  listed,
  onClose,
}: {
  endpoint: Endpoint;
  listed: EventType[];
  onClose: () => void;
}): ReactNode {
  const chosen = listed.filter(({ name }) => endpoint.eventTypes.includes(name));
  const offered = chosen.length > 0 ? chosen : listed;
  // Not among the form's values: there is nothing to lose by closing it.
  const [eventType, setEventType] = useState(offered[0]?.name);
  const [result, setResult] = useState<Result>();
  const send = useAction(useTRPC().portal.sendTest.mutationOptions(), { onSuccess: setResult });
  const form = useForm({}, () => {
    setResult(undefined);
    return send.submit({ endpointId: endpoint.id, eventType });
  });
  const choose = (name: string): void => {
    setEventType(name);
    setResult(undefined);
  };
  return (
    <Form form={form} submitLabel="Send test event" actions={<Button onClick={onClose}>Close</Button>}>
      {eventType && (
        <Field label="Event type" name="eventType">
          <Select options={offered.map(({ name }) => name)} value={eventType} onChange={choose} />
        </Field>
      )}
      {eventType && !result && offered.some(({ name, hasExample }) => name === eventType && hasExample) && (
        <Example name={eventType} />
      )}
      <div role="status" className="space-y-4 empty:hidden">
        {result && <Outcome result={result} />}
      </div>
    </Form>
  );
}

export function SendTest({ endpoint, ...opening }: Opening & { endpoint: Endpoint }): ReactNode {
  const query = useQuery(useTRPC().portal.eventTypes.queryOptions({}, { enabled: opening.open }));
  return (
    <Dialog
      title="Send a test event"
      description="One signed request with example data. It is not retried."
      {...opening}
    >
      <QueryBoundary query={query}>
        {({ eventTypes }) => (
          <Test endpoint={endpoint} listed={eventTypes} onClose={() => opening.onOpenChange(false)} />
        )}
      </QueryBoundary>
    </Dialog>
  );
}
