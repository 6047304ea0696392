import type { ReactNode } from "react";
import { lackedCredentials } from "../endpoints/attempt-result.ts";
import { HeaderList } from "../messages/header-list.tsx";
import { ConditionResults } from "../rules/condition-results.tsx";
import { BodyViewer } from "../ui/body-viewer.tsx";
import { Callout } from "../ui/callout.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { formatBytes, pluralise } from "../ui/format.ts";
import type { EventOf, Step } from "./timeline-data.ts";

type Condition = EventOf<"verdict">["conditions"][number];

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="space-y-2 border-t p-4">
      <h3 className="wrap-anywhere font-semibold">{title}</h3>
      {children}
    </div>
  );
}

function Headers({ headers = {} }: { headers: Record<string, string> | undefined }): ReactNode {
  const { length } = Object.keys(headers);
  if (length === 0) return null;
  return (
    <details>
      <summary className="text-muted text-xs leading-6">{pluralise(length, "header")}</summary>
      <HeaderList headers={headers} />
    </details>
  );
}

function Conditions({ conditions }: { conditions: Condition[] }): ReactNode {
  if (conditions.length === 0) return null;
  return (
    <Part title="Conditions, and what they saw">
      <ConditionResults conditions={conditions} />
    </Part>
  );
}

function Exchange({ attempt }: { attempt: EventOf<"attempt"> }): ReactNode {
  const { method = "POST", url, request, status, cause, detail, response, responseHeaders, batch } = attempt;
  const cut = request && new TextEncoder().encode(request.body).length < request.size;
  return (
    <>
      <Part
        title={
          status ? `Response: ${status}` : lackedCredentials(attempt) ? "The call could not be made" : "No response"
        }
      >
        {!status && (
          <Callout tone="warning" title={detail ?? cause}>
            {cause === "timeout" && "A call that timed out may still have been processed."}
          </Callout>
        )}
        <Headers headers={responseHeaders} />
        {response && (
          <BodyViewer label="Response body" body={response} contentType={responseHeaders?.["content-type"]} />
        )}
        {status && !response && (
          <p className="text-muted">
            No body was kept{batch && batch.size > 1 && ", since it can quote the batch's other messages"}.
          </p>
        )}
      </Part>
      <Part title={batch ? "Its item in the request" : "Request"}>
        <p className="wrap-anywhere font-mono text-xs">
          {method} {url}
        </p>
        <Headers headers={request?.headers} />
        {request && (
          <BodyViewer label="Request body" body={request.body} contentType={request.headers["content-type"]} />
        )}
        {cut && <p className="text-muted text-xs">This is the start of {formatBytes(request.size)}.</p>}
      </Part>
    </>
  );
}

/** What a step saw, sent or was told. */
export function StepEvidence({ step }: { step: Step }): ReactNode {
  switch (step.type) {
    case "verdict":
      return <Conditions conditions={step.conditions} />;
    case "published":
      return step.declinedBy.map(
        ({ subscription, condition }) =>
          condition && (
            <Part key={subscription} title={`Why ${subscription} did not want it`}>
              <ConditionResults conditions={[condition]} />
            </Part>
          ),
      );
    case "attempt":
      return <Exchange attempt={step} />;
    case "runEnded":
      return (
        step.output && (
          <Part title="Output">
            <CodeBlock label="output" code={step.output} />
          </Part>
        )
      );
    case "unconfirmed":
      return (
        <Part title="Where to look">
          <p className="text-muted">
            A manager in another tenant or installation reports an arrival only if the message is traced, its tracking
            is on, and it has a running channel back to the report queue.
          </p>
        </Part>
      );
    default:
      return null;
  }
}
