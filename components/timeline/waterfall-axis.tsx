import type { ReactNode } from "react";
import { cn } from "../ui/cn.ts";
import { formatDuration } from "../ui/format.ts";
import { percent } from "./bar.tsx";
import type { Waterfall } from "./layout-waterfall.ts";
import { waterfallColumns } from "./waterfall-row.tsx";

const narrowestLabelledGap = 0.15;

const unitsMs = [86_400_000, 3_600_000, 60_000, 1000];

/** In one unit, which is all that fits over a gap. */
function formatRoughly(ms: number): string {
  const unit = unitsMs.find((length) => ms >= length) ?? 1;
  return formatDuration(Math.round(ms / unit) * unit);
}

export function WaterfallAxis({ waterfall: { ticks, gaps } }: { waterfall: Waterfall }): ReactNode {
  return (
    <div
      className={cn(
        waterfallColumns,
        "sticky top-12 z-10 border-b bg-surface text-muted text-xs lg:top-0",
        gaps.length > 0 ? "h-8 sm:h-11" : "h-8",
      )}
    >
      <span className="self-end pb-1.5 pl-3 font-medium">Step</span>
      <span className="relative whitespace-nowrap text-[11px] tabular-nums">
        {gaps.map(({ left, width, ms }) => (
          <span
            key={left}
            data-gap
            title={`${formatDuration(ms)} idle, compressed`}
            className="absolute top-0 flex h-2 items-center justify-center border-line-strong border-x border-dashed bg-subtle font-medium text-ink sm:h-5"
            style={{ left: percent(left), width: percent(width) }}
          >
            {width >= narrowestLabelledGap && <span className="max-sm:hidden">{formatRoughly(ms)}</span>}
          </span>
        ))}
        {ticks.map(({ left, offsetMs }, index) => (
          <span
            key={left}
            className={cn("absolute bottom-0 border-l pb-1.5 pl-1", index > 0 && "max-sm:hidden")}
            style={{ left: percent(left) }}
          >
            {offsetMs === 0 ? "0" : `+${formatDuration(offsetMs)}`}
          </span>
        ))}
      </span>
      <span className="self-end pb-1.5 text-right font-medium max-sm:hidden">Took</span>
    </div>
  );
}

/** The ticks and compressed gaps, drawn down behind the rows. */
export function WaterfallGrid({ waterfall: { ticks, gaps } }: { waterfall: Waterfall }): ReactNode {
  return (
    <div className={cn(waterfallColumns, "pointer-events-none absolute inset-0 -z-1")}>
      <div className="relative col-start-2">
        {gaps.map(({ left, width }) => (
          <span
            key={left}
            className="absolute inset-y-0 border-line-strong border-x border-dashed bg-subtle/60"
            style={{ left: percent(left), width: percent(width) }}
          />
        ))}
        {ticks.map(({ left }) => (
          <span key={left} className="absolute inset-y-0 border-line/70 border-l" style={{ left: percent(left) }} />
        ))}
      </div>
    </div>
  );
}
