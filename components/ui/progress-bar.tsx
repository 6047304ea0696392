import { Progress } from "radix-ui";
import type { ReactNode } from "react";
import { type Tone, tones } from "./tone.ts";

export function ProgressBar({
  label,
  value,
  max,
  tone = "accent",
}: {
  label: string;
  value: number;
  max: number;
  tone?: Tone;
}): ReactNode {
  const percent = max > 0 ? Math.min(100, (value / max) * 100) : 0;
  return (
    <Progress.Root
      aria-label={label}
      value={percent}
      className="h-1.5 w-full min-w-16 overflow-clip rounded-full bg-line"
    >
      <Progress.Indicator
        className="h-full rounded-full motion-safe:transition-[width]"
        style={{ width: `${percent}%`, background: tones[tone].colour }}
      />
    </Progress.Root>
  );
}
