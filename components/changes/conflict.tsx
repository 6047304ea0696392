"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef } from "react";
import { readEtag } from "../../common/etag.ts";
import type { ShownKind } from "../../server/catalog/shown-kind.ts";
import type { Problem } from "../api/problem.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { authorsOf } from "./authors.ts";
import { labelOf, linesOf } from "./describe-fields.ts";
import { useProcedures, type Versioned, wasRemade } from "./use-object.ts";

interface ConflictProps {
  kind: ShownKind;
  object: Versioned;
  /** The version before the first change that conflicts. */
  agreed: Versioned;
  fields: { setting: string; theirs?: unknown; mine?: unknown; secret?: boolean }[];
  /** Why the last save failed. Each failure brings this into view, since Enter saves from anywhere in a long form. */
  problem: Problem | null;
  onSettle: (keep: "mine" | "theirs") => void;
}

function Side({ title, lines }: { title: string; lines: string[] }): ReactNode {
  return (
    <div className="row-span-2 grid min-w-0 grid-rows-subgrid gap-y-0.5">
      <p className="self-end text-muted text-xs">{title}</p>
      <div className="divide-y whitespace-pre-wrap rounded-md border bg-surface font-mono text-xs leading-6 *:px-2">
        {lines.length === 0 && <p className="font-sans text-muted">None</p>}
        {lines.map((line, at) => (
          <p key={at}>{line}</p>
        ))}
      </div>
    </div>
  );
}

/** Shows the two values of each field that somebody else changed while it was being edited here. */
export function Conflict({ kind, object, agreed, fields, problem, onSettle }: ConflictProps): ReactNode {
  const { name, manager, etag } = object;
  const { data, refetch } = useQuery(useProcedures(kind).changes.queryOptions({ name, manager }));
  const listed = data?.etag;
  useEffect(() => {
    if (listed && listed !== etag) void refetch();
  }, [listed, etag, refetch]);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (problem) box.current?.scrollIntoView({ block: "center" });
  }, [problem]);
  const { updatedAt } = readEtag(agreed.etag);
  const since = listed === etag ? (data?.changes.filter(({ at }) => Date.parse(at) > updatedAt) ?? []) : [];
  const what = wasRemade(agreed, object) ? "deleted and made again" : "changed";
  return (
    <div ref={box} role="alert">
      <Callout tone="warning" title={`This ${kind} was ${what} while you were editing it`}>
        <ul className="my-2 space-y-2">
          {fields.map(({ setting, theirs, mine, secret }) => (
            <li key={setting}>
              <p className="font-medium">{labelOf(kind, setting.split("."))}</p>
              <div className="grid gap-2 sm:grid-cols-2">
                <Side
                  title={["Saved", authorsOf(since, setting).join(" or ")].filter(Boolean).join(" by ")}
                  lines={secret ? ["Its secrets have changed"] : linesOf(theirs)}
                />
                <Side title="Yours, not saved" lines={secret ? ["The one that you typed"] : linesOf(mine)} />
              </div>
            </li>
          ))}
        </ul>
        <div className="flex flex-wrap gap-2">
          <Button size="sm" onClick={() => onSettle("mine")}>
            Keep mine
          </Button>
          <Button size="sm" onClick={() => onSettle("theirs")}>
            Use theirs
          </Button>
        </div>
      </Callout>
    </div>
  );
}
