import type { ReactNode } from "react";
import { BodyViewer } from "../ui/body-viewer.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { formatElapsed, formatExactTime } from "../ui/format.ts";
import type { Attempt } from "./portal-data.ts";

export function HeaderLines({ label, headers }: { label: string; headers: Record<string, string> }): ReactNode {
  const lines = Object.entries(headers).map((header) => header.join(": "));
  return lines.length > 0 && <CodeBlock label={label} code={lines.join("\n")} />;
}

/** One request, and what the server made of it. */
export function AttemptResult({ attempt, name }: { attempt: Omit<Attempt, "number">; name: string }): ReactNode {
  const { at, ms, url, status, detail, response, responseHeaders = {} } = attempt;
  const items = {
    Request: <span className="font-mono text-xs">POST {url}</span>,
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
