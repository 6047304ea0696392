import type { ReactNode } from "react";
import { cn } from "./cn.ts";
import { type Tone, tones } from "./tone.ts";

interface SparklineProps {
  label: string;
  values: readonly number[];
  tone?: Tone;
  className?: string;
}

export function Sparkline({ label, values, tone = "accent", className }: SparklineProps): ReactNode {
  const peak = Math.max(0, ...values) || 1;
  const width = Math.max(1, values.length - 1);
  const points = values.map((value, index) => `${index},${(1 - value / peak).toFixed(3)}`).join(" ");
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`0 0 ${width} 1`}
      preserveAspectRatio="none"
      className={cn("h-5 w-24 overflow-visible", tones[tone].text, className)}
    >
      <polygon points={`0,1 ${points} ${width},1`} className="fill-current opacity-10" />
      <polyline
        points={points}
        fill="none"
        stroke="currentColor"
        strokeWidth={1.5}
        strokeLinejoin="round"
        vectorEffect="non-scaling-stroke"
      />
    </svg>
  );
}
