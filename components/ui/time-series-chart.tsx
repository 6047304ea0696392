"use client";

import type { ReactNode } from "react";
import { Area, AreaChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { formatCompact } from "./format.ts";
import { type Tone, tones } from "./tone.ts";

interface TimeSeriesChartProps<Point> {
  label: string;
  /** Oldest first. */
  points: readonly Point[];
  series: { label: string; value: (point: Point) => number | null; tone?: Tone; dashed?: boolean }[];
  format?: (value: number) => string;
  height?: number;
}

const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });
const dayAndClock = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
});
const dayMs = 86_400_000;
const axis = { tickLine: false, axisLine: false, tick: { fill: "var(--color-muted)", fontSize: 11 } };
const tooltipStyle = {
  background: "var(--color-raised)",
  border: "1px solid var(--color-line)",
  borderRadius: 8,
  fontSize: 12,
};

export function TimeSeriesChart<Point extends { at: string }>({
  label,
  points,
  series,
  format = formatCompact,
  height = 180,
}: TimeSeriesChartProps<Point>): ReactNode {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) {
    return (
      <p className="grid place-items-center text-muted" style={{ height }}>
        No figures for this period.
      </p>
    );
  }
  const ticks = Date.parse(last.at) - Date.parse(first.at) > dayMs ? dayAndClock : clock;
  const lines = series.map(({ tone = "accent", ...line }) => ({ ...line, colour: tones[tone].colour }));
  return (
    <figure className="min-w-0 space-y-2">
      <AreaChart
        responsive
        aria-label={label}
        data={points}
        style={{ width: "100%", height }}
        margin={{ top: 8, right: 4 }}
      >
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis
          {...axis}
          type="number"
          scale="time"
          domain={["dataMin", "dataMax"]}
          dataKey={(point: Point) => Date.parse(point.at)}
          tickFormatter={(at: number) => ticks.format(at)}
          minTickGap={48}
          height={22}
        />
        <YAxis
          {...axis}
          width="auto"
          tickCount={5}
          tickFormatter={(value: number) => format(value).replaceAll(" ", "\u00a0")}
        />
        <Tooltip
          isAnimationActive={false}
          cursor={{ stroke: "var(--color-line-strong)" }}
          contentStyle={tooltipStyle}
          labelFormatter={(at) => (typeof at === "number" ? dayAndClock.format(at) : at)}
          formatter={(value) => format(Number(value))}
        />
        {lines.map(({ label, value, colour, dashed }) => (
          <Area
            key={label}
            name={label}
            dataKey={value}
            stroke={colour}
            strokeWidth={1.5}
            strokeDasharray={dashed ? "4 3" : undefined}
            fill={colour}
            fillOpacity={dashed ? 0 : 0.08}
            isAnimationActive={false}
          />
        ))}
      </AreaChart>
      <figcaption className="flex flex-wrap gap-x-4 gap-y-1 text-muted text-xs">
        {lines.map(({ label, colour, dashed }) => (
          <span key={label} className="flex items-center gap-1.5">
            <span
              className="w-3 border-t-2"
              style={{ borderColor: colour, borderTopStyle: dashed ? "dotted" : "solid" }}
            />
            {label}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
