import { ChevronRight, CircleHelp, Server } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { NameLink } from "../messages/links.tsx";
import { cn } from "../ui/cn.ts";
import { formatElapsed, formatExactTime, pluralise } from "../ui/format.ts";
import { type Tone, tones } from "../ui/tone.ts";
import { type Leg, routeLegs, stopOf } from "./route-legs.ts";
import type { Timeline } from "./timeline-data.ts";

const clock = new Intl.DateTimeFormat("en-GB", {
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
});

interface StopProps {
  timeline: Timeline;
  manager: string | null;
  word: string;
  tone: Tone;
  at: string | null;
  waitedMs?: number;
  unknown?: boolean;
}

function Stop({ timeline, manager, word, tone, at, waitedMs, unknown }: StopProps): ReactNode {
  const reports = timeline.events.filter((event) =>
    event.type === "hop"
      ? event.onManager === manager
      : event.type === "reported" && !event.acknowledgement && event.manager === manager,
  );
  const conflicts = reports.filter((event) => event.type === "reported" && event.conflict).length;
  const lost = reports.filter((event) => event.type === "reported" && event.lost).length;
  const Icon = unknown ? CircleHelp : Server;
  return (
    <li
      className={cn(
        "flex min-w-40 shrink-0 items-center gap-2.5 rounded-lg border border-line-strong bg-surface px-3 py-2",
        unknown && "border-warning border-dashed",
      )}
    >
      <span className={cn("rounded-md p-2", tones[tone].soft, tones[tone].text)}>
        <Icon />
      </span>
      <div className="min-w-0 text-xs md:max-w-52">
        <p className="truncate font-semibold text-sm">{manager ?? "Unknown manager"}</p>
        <p className="text-muted">
          <span className={cn("font-medium", tones[tone].text)}>{word}</span>{" "}
          {at && (
            <time dateTime={at} title={formatExactTime(at)} className="tabular-nums">
              {clock.format(new Date(at))}
            </time>
          )}
        </p>
        {waitedMs !== undefined && <p className="text-muted">after {formatElapsed(waitedMs)} here</p>}
        {reports.length > 0 && (
          <p className="text-muted">
            {pluralise(reports.length - conflicts, "report")}
            {conflicts > 0 && <span className="text-warning"> · {pluralise(conflicts, "conflict")}</span>}
            {lost > 0 && <span className="text-danger"> · {lost} lost</span>}
          </p>
        )}
      </div>
    </li>
  );
}

function Crossing({ leg: { channel, unanswered: lost, ms, hop } }: { leg: Leg }): ReactNode {
  return (
    <li className="flex min-w-32 flex-1 items-center gap-x-2 text-xs max-md:pl-6 md:flex-col md:justify-center md:px-1.5">
      <span
        className={cn(
          "flex items-center max-md:h-10 max-md:flex-col md:order-2 md:w-full",
          lost ? "text-warning" : "text-control",
        )}
      >
        <span className={cn("flex-1 border-current max-md:border-l md:border-t", lost && "border-dashed")} />
        <ChevronRight className="max-md:-mt-2.5 max-md:rotate-90 md:-ml-2.5" />
      </span>
      <span className="max-w-full truncate font-mono text-muted">
        {channel ? <NameLink kind="channel" {...channel} /> : `hop ${hop}`}
      </span>
      <span className={cn("whitespace-nowrap font-medium tabular-nums md:order-3", lost && "text-warning")}>
        {lost ? "unconfirmed" : ms === null ? "time unknown" : formatElapsed(ms)}
      </span>
    </li>
  );
}

export function RouteStrip({ timeline }: { timeline: Timeline }): ReactNode {
  const lines = routeLegs(timeline);
  if (lines.length === 0) return null;
  return (
    <section aria-label="Route" className="space-y-4 rounded-lg border bg-subtle/50 p-4">
      {lines.map((legs, index) => (
        <ol key={index} className="flex max-md:flex-col md:flex-wrap md:gap-y-3">
          <Stop timeline={timeline} manager={legs[0].from} word="Sent" tone="accent" at={legs[0].sentAt} />
          {legs.map((leg) => (
            <Fragment key={leg.hop}>
              <Crossing leg={leg} />
              <Stop timeline={timeline} manager={leg.to} unknown={leg.unanswered} {...stopOf(leg)} />
            </Fragment>
          ))}
        </ol>
      ))}
    </section>
  );
}
