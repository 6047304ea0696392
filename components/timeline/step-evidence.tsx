import type { ReactNode } from "react";
import { HeaderList } from "../messages/header-list.tsx";
import { BodyViewer } from "../ui/body-viewer.tsx";
import { Callout } from "../ui/callout.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { formatBytes, pluralise } from "../ui/format.ts";
import { StateBadge } from "../ui/state-badge.tsx";
import type { Tone } from "../ui/tone.ts";
import type { EventOf, Step } from "./timeline-data.ts";

type Condition = EventOf<"verdict">["conditions"][number];

const results: Record<Condition["result"], [Tone, string]> = {
  true: ["success", "True"],
  false: ["warning", "False"],
  absent: ["warning", "Absent"],
  error: ["danger", "Error"],
  notReached: ["neutral", "Not reached"],
};

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="space-y-2 border-t p-4">
      <h3 className="font-semibold">{title}</h3>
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
      {conditions.map(({ source, result, detail, values }, index) => (
        <div key={index} className="wrap-anywhere divide-y overflow-clip rounded-lg border text-xs">
          <div className="flex items-start justify-between gap-3 bg-canvas px-3 py-2">
            <code className="min-w-0 leading-5">{source}</code>
            <StateBadge tone={results[result][0]}>{results[result][1]}</StateBadge>
          </div>
          {values.map(({ expression, value }) => (
            <p key={expression} className="px-3 py-1.5 font-mono">
              <span className="text-muted">{expression} was</span> <span className="font-medium">{value}</span>
            </p>
          ))}
          {detail && <p className="px-3 py-1.5">{detail}</p>}
        </div>
      ))}
    </Part>
  );
}

function Exchange({ attempt }: { attempt: EventOf<"attempt"> }): ReactNode {
  const { url, request, status, cause, detail, response, responseHeaders } = attempt;
  const cut = request && new TextEncoder().encode(request.body).length < request.size;
  return (
    <>
      <Part title={status ? `Response: ${status}` : "No response"}>
        {!status && (
          <Callout tone="warning" title={detail ?? cause}>
            {cause === "timeout" && "A call that timed out may still have been processed."}
          </Callout>
        )}
        <Headers headers={responseHeaders} />
        {response && (
          <BodyViewer label="Response body" body={response} contentType={responseHeaders?.["content-type"]} />
        )}
        {status && !response && <p className="text-muted">No body was kept.</p>}
      </Part>
      <Part title="Request">
        <p className="wrap-anywhere font-mono text-xs">{url}</p>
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
