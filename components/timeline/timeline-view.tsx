"use client";

import { type ReactNode, useMemo } from "react";
import { useUrlState } from "../api/use-url-state.ts";
import { Callout } from "../ui/callout.tsx";
import { Card } from "../ui/card.tsx";
import { formatElapsed, pluralise } from "../ui/format.ts";
import { Segmented } from "../ui/segmented.tsx";
import { CopiesCard } from "./copies-card.tsx";
import { layoutWaterfall, type Row } from "./layout-waterfall.ts";
import { RouteStrip } from "./route-strip.tsx";
import { lookOf } from "./step-look.ts";
import { StepPanel } from "./step-panel.tsx";
import type { Timeline } from "./timeline-data.ts";
import { Waterfall } from "./waterfall.tsx";

function isProblem({ step }: Row): boolean {
  return ["warning", "danger"].includes(lookOf(step).tone);
}

/** The step that is selected until the person chooses one: the likeliest to explain where the message is. */
function mostTelling(rows: Row[]): Row | undefined {
  const last = (...types: Row["step"]["type"][]): Row | undefined =>
    rows.findLast(({ step }) => types.includes(step.type));
  const parked = rows.find(({ step }) => step.type === "now" && ["endpoint", "subscription"].includes(step.cause));
  return (
    last("unconfirmed") ??
    parked ??
    last("attempt", "runEnded", "waiting") ??
    last("verdict", "published") ??
    rows.at(-1)
  );
}

interface TimelineViewProps {
  timeline: Timeline;
  now: number;
  /** Goes under the waterfall, beside the selected step. */
  children: ReactNode;
}

export function TimelineView({ timeline, now, children }: TimelineViewProps): ReactNode {
  const [{ step, show }, setUrl] = useUrlState({ step: "", show: "all" });
  const waterfall = useMemo(() => layoutWaterfall(timeline, now), [timeline, now]);
  const problems = waterfall.rows.filter(isProblem);
  const shown = show === "problems" && problems.length > 0 ? problems : waterfall.rows;
  const chosen = shown.find(({ key }) => key === step);
  const selected = chosen ?? mostTelling(shown);
  const filter = problems.length > 0 && (
    <Segmented
      label="Steps shown"
      value={show}
      onChange={(show) => setUrl({ show })}
      options={[
        { value: "all", label: "All" },
        { value: "problems", label: pluralise(problems.length, "problem") },
      ]}
    />
  );
  const title = (
    <>
      Timeline{" "}
      <span className="whitespace-nowrap font-normal text-muted tabular-nums sm:ml-1">
        {pluralise(waterfall.rows.length, "step")} in {formatElapsed(waterfall.totalMs)}
      </span>
    </>
  );
  return (
    <>
      <RouteStrip timeline={timeline} />
      <CopiesCard copies={timeline.copies} />
      {timeline.truncated && (
        <Callout tone="warning" title="This timeline is not complete">
          It has more events or related messages than one page holds. Each related message, and each subscription's
          copy, has a timeline of its own.
        </Callout>
      )}
      <div className="flex flex-col gap-4 xl:grid xl:grid-cols-[minmax(0,1fr)_24rem] xl:grid-rows-[auto_1fr] xl:items-start">
        <Card flush title={title} actions={filter}>
          <Waterfall
            timeline={timeline}
            waterfall={waterfall}
            shown={shown}
            selected={selected?.key}
            onSelect={(step) => setUrl({ step })}
          />
        </Card>
        {selected && <StepPanel row={selected} onClose={chosen && (() => setUrl({ step: "" }))} />}
        {children}
      </div>
    </>
  );
}
