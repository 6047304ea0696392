"use client";

import type { ReactNode } from "react";
import type { Outputs } from "../api/trpc.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { pluralise } from "../ui/format.ts";
import { qualifiedName } from "../ui/qualified-name.ts";
import { StateBadge } from "../ui/state-badge.tsx";
import type { Tone } from "../ui/tone.ts";
import { useShownInParts } from "./use-shown-in-parts.ts";

type Plan = Outputs["configuration"]["diff"];
type Change = Plan["changes"][number] & Pick<Plan, "applied">;

const ACTIONS: Record<Change["action"], [Tone, planned: string, done: string]> = {
  create: ["success", "Create", "Created"],
  update: ["accent", "Update", "Updated"],
  delete: ["danger", "Delete", "Deleted"],
};

function describe({ kind, name, manager, fields, messages, applied }: Change): ReactNode {
  return (
    <div className="wrap-anywhere space-y-0.5 py-1">
      <p>
        <span className="mr-2 text-muted">{kind}</span>
        <span className="font-medium">{qualifiedName(name, manager)}</span>
      </p>
      {messages > 0 && (
        <p className="text-danger">
          {applied ? "Discarded" : "Discards"} {pluralise(messages, "message")}.
        </p>
      )}
      {fields.map(({ field, before, after }) => (
        <p key={field} className="font-mono text-xs">
          {field}: {before !== null && <del className="text-muted">{before}</del>}{" "}
          {after ?? (before === null && "changed")}
        </p>
      ))}
    </div>
  );
}

const columns: Column<Change>[] = [
  { header: "Object", cell: describe, className: "w-full whitespace-normal" },
  {
    header: "Change",
    cell: ({ action, applied }) => (
      <StateBadge tone={ACTIONS[action][0]}>{ACTIONS[action][applied ? 2 : 1]}</StateBadge>
    ),
  },
];

export function ConfigurationPlan({ plan, onApply }: { plan: Plan; onApply: () => void }): ReactNode {
  const { applied, changes, notes, warnings, unlisted } = plan;
  const parts = useShownInParts(changes.map((change) => ({ ...change, applied })));
  const warned = useShownInParts(warnings);
  const apply = (
    <Button variant="primary" onClick={onApply}>
      Apply
    </Button>
  );
  return (
    <>
      <div role="status">
        <Callout
          tone={applied ? "success" : "accent"}
          title={applied ? "The file was applied" : "Dry run: nothing was changed"}
          action={!applied && changes.length > 0 && apply}
        >
          {changes.length > 0 ? `${pluralise(changes.length, "change")}.` : "The settings already match the file."}
          {unlisted > 0 && ` Not in the file, and kept: ${pluralise(unlisted, "object")}.`}
        </Callout>
      </div>
      {notes.length > 0 && (
        <Callout tone="warning">
          {notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Callout>
      )}
      {warnings.length > 0 && (
        <Callout
          tone="warning"
          title={`${pluralise(warnings.length, "name leads", "names lead")} nowhere`}
          action={warned.paging.hasNextPage && <Button onClick={warned.paging.fetchNextPage}>Show more</Button>}
        >
          {warned.rows.map(({ line, kind, name, field, message }) => (
            <p key={`${line} ${kind} ${name} ${field} ${message}`}>
              Line {line}, {kind} {name}: {message}
            </p>
          ))}
        </Callout>
      )}
      {changes.length > 0 && (
        <DataTable
          label="Changes"
          columns={columns}
          rowKey={(it) => `${it.kind} ${it.name}@${it.manager}`}
          {...parts}
        />
      )}
    </>
  );
}
