import { memo, type ReactNode } from "react";
import { cn } from "../ui/cn.ts";
import { formatElapsed } from "../ui/format.ts";
import { tones } from "../ui/tone.ts";
import { Bar, percent } from "./bar.tsx";
import type { Row } from "./layout-waterfall.ts";
import { lookOf } from "./step-look.ts";

/** The name, the track and the duration. Every line of the waterfall shares these columns. */
export const waterfallColumns =
  "grid grid-cols-[minmax(0,60%)_1fr] gap-x-3 pr-3 sm:grid-cols-[minmax(0,17rem)_1fr_4.25rem]";

interface WaterfallRowProps {
  row: Row;
  selected: boolean;
}

/** Its clicks are handled by the waterfall. With no handler among its props, a new selection renders only two rows. */
export const WaterfallRow = memo(function WaterfallRow({ row, selected }: WaterfallRowProps): ReactNode {
  const { icon: Icon, tone, title, subject, result } = lookOf(row.step);
  const { text, soft } = tones[tone];
  return (
    <button
      type="button"
      data-step={row.key}
      aria-current={selected || undefined}
      tabIndex={selected ? 0 : -1}
      className={cn(
        waterfallColumns,
        "h-8 w-full scroll-mt-28 items-center text-left -outline-offset-2 [contain-intrinsic-size:2rem] [content-visibility:auto] max-xl:scroll-mb-[55dvh]",
        selected ? "bg-accent-soft shadow-[inset_2px_0_var(--color-accent)]" : "hover:bg-subtle/60",
      )}
    >
      <span className="ml-4.75 flex h-full min-w-0 items-center gap-1.5 border-l pl-2.5">
        <Icon className={cn("size-3.5", text)} />
        <span className="min-w-0 truncate">
          <span className="font-medium">{title}</span> <span className="text-muted">{subject}</span>
        </span>
        {result && (
          <span className={cn("ml-auto shrink-0 rounded-sm px-1 font-medium font-mono text-xs", text, soft)}>
            {result}
          </span>
        )}
      </span>
      <span className="relative h-full">
        {row.bars.map(({ kind, left, width }, index) => (
          <Bar
            key={kind}
            kind={kind}
            className={cn(
              "absolute inset-y-0 my-auto",
              index > 0 && kind === "waiting" ? "text-control" : text,
              index === 0 && "z-1",
            )}
            style={{ left: percent(left), ...(kind !== "instant" && { width: percent(width) }) }}
          />
        ))}
      </span>
      <span className="truncate text-right text-muted text-xs tabular-nums max-sm:hidden">
        {row.durationMs !== null && formatElapsed(row.durationMs)}
      </span>
    </button>
  );
});
