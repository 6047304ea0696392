"use client";

import type { ReactNode } from "react";
import type { Outputs } from "../api/trpc.ts";
import { defaultManager } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { pluralise } from "../ui/format.ts";
import { StateBadge } from "../ui/state-badge.tsx";
import type { Tone } from "../ui/tone.ts";
import { useShownInParts } from "./use-shown-in-parts.ts";

type Plan = Outputs["configuration"]["diff"];
type Change = Plan["changes"][number];

const ACTIONS: Record<Change["action"], [Tone, string]> = {
  create: ["success", "Create"],
  update: ["accent", "Update"],
  delete: ["danger", "Delete"],
};

function describe({ kind, name, manager, fields, messages }: Change): ReactNode {
  return (
    <div className="wrap-anywhere space-y-0.5 py-1">
      <p>
        <span className="mr-2 text-muted">{kind}</span>
        <span className="font-medium">{manager && manager !== defaultManager ? `${name}@${manager}` : name}</span>
      </p>
      {messages > 0 && <p className="text-danger">Discards {pluralise(messages, "message")}.</p>}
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
  { header: "Change", cell: ({ action }) => <StateBadge tone={ACTIONS[action][0]}>{ACTIONS[action][1]}</StateBadge> },
];

export function ConfigurationPlan({ plan, onApply }: { plan: Plan; onApply: () => void }): ReactNode {
  const { applied, changes, notes, unlisted } = plan;
  const parts = useShownInParts(changes);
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
