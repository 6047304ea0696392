"use client";

import { ChevronsUpDown, CornerDownRight, FileText, Layers, Server } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { MessageLink } from "../messages/links.tsx";
import { cn } from "../ui/cn.ts";
import { pluralise } from "../ui/format.ts";
import { Bar, percent } from "./bar.tsx";
import { foldRows } from "./fold-rows.ts";
import type { Waterfall as Layout, Row, Stay } from "./layout-waterfall.ts";
import type { Timeline } from "./timeline-data.ts";
import { WaterfallAxis, WaterfallGrid } from "./waterfall-axis.tsx";
import { WaterfallRow, waterfallColumns } from "./waterfall-row.tsx";

const relations = {
  forward: "copy",
  reply: "reply",
  command: "command",
  replay: "replay",
  triggerEvent: "trigger message",
  report: "report",
};
const legend = { instant: "Event", running: "Running", waiting: "Waiting", future: "Still to come" } as const;
const moves: Record<string, number> = {
  ArrowDown: 1,
  j: 1,
  ArrowUp: -1,
  k: -1,
  PageDown: 20,
  PageUp: -20,
  End: Number.POSITIVE_INFINITY,
  Home: Number.NEGATIVE_INFINITY,
};

/** A row's scroll margins are the heights of the axis and, on a narrow screen, of the panel that covers it. */
const clearOfThePanel = { block: "nearest" } as const;

interface WaterfallProps {
  timeline: Timeline;
  waterfall: Layout;
  /** The rows to draw, of those that are laid out. */
  shown: Row[];
  selected: string | undefined;
  onSelect: (key: string) => void;
}

function StayHeading({ stay, timeline }: { stay: Stay; timeline: Timeline }): ReactNode {
  const other = timeline.related.find(({ id }) => id === stay.messageId);
  const derived = other?.direction === "descendant" || stay.subscription !== undefined;
  const Icon = stay.queue === null ? FileText : derived ? CornerDownRight : Layers;
  const copy = stay.topic ? stay.subscription : undefined;
  const kind = copy ? "subscription" : stay.topic ? "topic" : "queue";
  return (
    <div className={cn(waterfallColumns, "h-8 items-center")}>
      <span className="flex min-w-0 items-center gap-2 pl-3">
        <Icon className="text-muted" />
        <span
          className={cn("truncate", stay.queue === null ? "text-muted" : "font-semibold")}
          title={copy ?? stay.queue ?? undefined}
        >
          {copy ?? stay.queue ?? "Seen only through reports"}
        </span>
        {stay.queue !== null && <span className="text-muted text-xs max-sm:hidden">{kind}</span>}
        {other && (
          <span className="shrink-0 text-xs">
            <MessageLink id={other.id}>
              {other.direction === "ancestor" || !other.relation ? "original" : relations[other.relation]}
            </MessageLink>
          </span>
        )}
      </span>
      <span className="relative h-1">
        {stay.width > 0 && (
          <span
            className="absolute h-full min-w-1 rounded-full bg-line-strong"
            style={{ left: percent(stay.left), width: percent(stay.width) }}
          />
        )}
      </span>
    </div>
  );
}

export function Waterfall({ timeline, waterfall, shown, selected, onSelect }: WaterfallProps): ReactNode {
  const [unfolded, setUnfolded] = useState<ReadonlySet<string>>(new Set());
  const list = useRef<HTMLDivElement>(null);
  const movedByKey = useRef(false);
  const visible = new Set(shown);

  useEffect(() => {
    const row = movedByKey.current && selected ? list.current?.querySelector<HTMLElement>("[aria-current]") : null;
    row?.focus({ preventScroll: true });
    row?.scrollIntoView(clearOfThePanel);
    movedByKey.current = false;
  }, [selected]);

  function selectAndFocus(key: string): void {
    movedByKey.current = true;
    onSelect(key);
  }

  function selectClicked({ target }: MouseEvent): void {
    const row = target instanceof Element ? target.closest("[data-step]") : null;
    if (!row) return;
    onSelect(row.getAttribute("data-step") ?? "");
    row.scrollIntoView(clearOfThePanel);
  }

  function move(event: KeyboardEvent): void {
    const by = moves[event.key];
    if (by === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const index = shown.findIndex(({ key }) => key === selected) + by;
    const next = shown[Math.max(0, Math.min(shown.length - 1, index))];
    if (next) selectAndFocus(next.key);
  }

  function rowsOf(rows: Row[]): ReactNode {
    return foldRows(rows, ({ key }) => key === selected || unfolded.has(key)).map((item) =>
      "row" in item ? (
        <WaterfallRow key={item.row.key} row={item.row} selected={item.row.key === selected} />
      ) : (
        <button
          key={`fold-${item.hidden[0].key}`}
          type="button"
          className="ml-4.75 flex h-8 items-center gap-1.5 border-l px-2.5 font-medium text-accent hover:underline"
          onClick={() => {
            setUnfolded(new Set([...unfolded, ...rows.map(({ key }) => key)]));
            selectAndFocus(item.hidden[0].key);
          }}
        >
          <ChevronsUpDown className="size-3.5" />
          Show {pluralise(item.hidden.length, "more step")}
        </button>
      ),
    );
  }

  return (
    <>
      <WaterfallAxis waterfall={waterfall} />
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only hears the buttons inside it. */}
      <div ref={list} onKeyDown={move} onClick={selectClicked} className="relative isolate">
        <WaterfallGrid waterfall={waterfall} />
        {waterfall.bands.map(({ manager, stays }) => (
          <section key={manager} aria-label={`Manager ${manager}`} className="border-b pb-1">
            <h3 className="mb-1 flex h-7 items-center gap-2 border-b bg-canvas px-3 font-semibold text-xs">
              <Server className="text-accent" />
              <span className="truncate">{manager}</span>
              <span className="font-normal text-muted">manager</span>
            </h3>
            {stays.map((stay) => (
              <div key={stay.key}>
                <StayHeading stay={stay} timeline={timeline} />
                {rowsOf(stay.rows.filter((row) => visible.has(row)))}
              </div>
            ))}
          </section>
        ))}
      </div>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1 px-3 py-2 text-muted text-xs">
        {Object.entries(legend).map(([kind, word]) => (
          <span key={kind} className="flex items-center gap-1.5">
            <Bar kind={kind as keyof typeof legend} className={kind === "instant" ? "ml-1 translate-x-0" : "w-5"} />
            {word}
          </span>
        ))}
        <span className="flex items-center gap-1.5">
          <span className="h-3.5 w-3 border-control border-x border-dashed bg-subtle" />
          Idle, compressed
        </span>
        <span className="ml-auto max-md:hidden">↑ ↓ to move</span>
      </div>
    </>
  );
}
