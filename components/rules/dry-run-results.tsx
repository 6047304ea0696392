"use client";

import { type ReactNode, useState } from "react";
import type { Outputs } from "../api/trpc.ts";
import { HeaderList } from "../messages/header-list.tsx";
import { MessageLink } from "../messages/links.tsx";
import { BodyViewer } from "../ui/body-viewer.tsx";
import { Callout } from "../ui/callout.tsx";
import { Code } from "../ui/code-block.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { formatCount, pluralise } from "../ui/format.ts";
import { StateBadge, Tag } from "../ui/state-badge.tsx";
import type { Tone } from "../ui/tone.ts";
import { ConditionResults } from "./condition-results.tsx";

type DryRun = Outputs["rules"]["dryRun"];
type Result = DryRun["results"][number];

const verdicts: Record<Result["verdict"], [Tone, string]> = {
  match: ["success", "Match"],
  noMatch: ["neutral", "No match"],
  error: ["danger", "Error"],
};
const changes = {
  nowMatches: "Now matches",
  noLongerMatches: "No longer matches",
  nowFails: "Now fails",
  action: "Action differs",
};

function Preview({ action }: { action: NonNullable<Result["action"]> }): ReactNode {
  const { path, label, headers, args, body, contentType, truncated } = action;
  return (
    <>
      <h3 className="pt-1 font-semibold">What it would send</h3>
      <DescriptionList
        items={{
          Path: path && <Code>{path}</Code>,
          Label: label,
          Arguments:
            args.length > 0 ? (
              <span className="space-x-1">
                {args.map((argument, index) => (
                  <Code key={index}>{argument || '""'}</Code>
                ))}
              </span>
            ) : undefined,
          Headers: headers && <HeaderList headers={headers} />,
          Body: body === undefined ? "The message's own, unchanged" : undefined,
        }}
      />
      {body !== undefined && <BodyViewer label="Built body" body={body} contentType={contentType} />}
      {truncated && <p className="text-muted text-xs">Only the start is shown.</p>}
    </>
  );
}

function Trial({ result: { id, conditions, action, error } }: { result: Result }): ReactNode {
  return (
    <section aria-label="Selected trial" className="space-y-2 border-t p-4">
      {error && (
        <Callout tone="danger" title="It would be dead-lettered, with no retry">
          {error}
        </Callout>
      )}
      {action && <Preview action={action} />}
      {conditions.length > 0 && <h3 className="pt-1 font-semibold">What its conditions saw</h3>}
      <ConditionResults conditions={conditions} />
      {id && (
        <p className="pt-1 text-xs">
          <MessageLink id={id}>Open its timeline</MessageLink>
        </p>
      )}
    </section>
  );
}

export function DryRunResults({
  run: { results, matched, errors, changed, savedVersion },
}: {
  run: DryRun;
}): ReactNode {
  const [chosen, choose] = useState<string>();
  const selected =
    results.find(({ id }) => id === chosen) ?? results.find(({ verdict }) => verdict === "match") ?? results[0];
  if (!selected)
    return <p className="border-t p-4 text-muted">There is no such message on this queue. Try a sample.</p>;
  return (
    <>
      <p role="status" className="flex flex-wrap gap-x-3 border-t bg-canvas px-4 py-2">
        <span className="font-medium">
          {formatCount(matched)} of {formatCount(results.length)} matched
        </span>
        {errors > 0 && <span className="text-danger">{pluralise(errors, "error")}</span>}
        {changed > 0 && (
          <span className="text-warning">
            {formatCount(changed)} changed from version {savedVersion}
          </span>
        )}
      </p>
      <ul aria-label="Trials" className="max-h-50 overflow-y-auto">
        {results.map((result) => {
          const { id, label, verdict, change = "none" } = result;
          return (
            <li key={id ?? ""} className="border-t">
              <button
                type="button"
                aria-current={result === selected}
                onClick={() => choose(id)}
                className="flex h-9 w-full items-center gap-2 px-4 text-left -outline-offset-2 hover:bg-subtle aria-[current=true]:bg-accent-soft"
              >
                <span className="min-w-0 flex-1 truncate">
                  {label || (id ? <code className="text-xs">{id}</code> : "The sample")}
                </span>
                {change !== "none" && <Tag>{changes[change]}</Tag>}
                <StateBadge tone={verdicts[verdict][0]}>{verdicts[verdict][1]}</StateBadge>
              </button>
            </li>
          );
        })}
      </ul>
      <Trial result={selected} />
    </>
  );
}
