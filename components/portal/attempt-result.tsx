import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { BodyViewer } from "../ui/body-viewer.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { formatElapsed, formatExactTime } from "../ui/format.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { explainFailure } from "./explain.ts";
import type { Attempt } from "./portal-data.ts";

export function HeaderLines({ label, headers }: { label: string; headers: Record<string, string> }): ReactNode {
  const lines = Object.entries(headers).map((header) => header.join(": "));
  return lines.length > 0 && <CodeBlock label={label} code={lines.join("\n")} />;
}

/** One request, and what the server made of it. */
export function AttemptResult({ attempt, name }: { attempt: Omit<Attempt, "number">; name: string }): ReactNode {
  const { at, ms, url, method = "POST", status, detail, response, responseHeaders = {} } = attempt;
  const items = {
    Request: (
      <span className="font-mono text-xs">
        {method} {url}
      </span>
    ),
    Sent: formatExactTime(at),
    Response: status
      ? `HTTP ${status} after ${formatElapsed(ms)}${response ? "" : ", with no body"}`
      : (detail ?? "None"),
  };
  return (
    <div className="space-y-3">
      <DescriptionList items={items} />
      <HeaderLines label="response headers" headers={responseHeaders} />
      {response && <BodyViewer label={`Response to ${name}`} body={response} />}
    </div>
  );
}

/** The newest comes first, and is open. The dashboard shows a subscription's attempts with this too. */
export function Attempts({ attempts }: { attempts: Attempt[] }): ReactNode {
  return (
    <div className="divide-y overflow-clip rounded-lg border">
      {attempts.map((attempt, place) => (
        <details key={`${attempt.at} ${attempt.number}`} open={place === 0} className="group">
          <summary className="flex items-center gap-2 px-3 py-2 -outline-offset-2 hover:bg-subtle/50">
            <ChevronRight className="text-muted group-open:rotate-90" />
            <StateBadge tone={attempt.delivered ? "success" : "danger"}>{explainFailure(attempt).short}</StateBadge>
            <span className="ml-auto text-muted">
              <RelativeTime at={attempt.at} />
            </span>
          </summary>
          <div className="px-3 pt-1 pb-3">
            <AttemptResult attempt={attempt} name={`attempt ${attempts.length - place}`} />
          </div>
        </details>
      ))}
    </div>
  );
}
