import type { ReactNode } from "react";
import { cn } from "./cn.ts";
import { type Tone, tones } from "./tone.ts";

export function Stats({ children }: { children: ReactNode }): ReactNode {
  return <dl className="flex flex-wrap gap-px overflow-clip rounded-lg border bg-line">{children}</dl>;
}

interface StatProps {
  label: string;
  value: ReactNode;
  hint?: ReactNode;
  tone?: Tone;
  /** A progress bar under the figure. */
  children?: ReactNode;
}

/** One figure in a row of `Stats`. */
export function Stat({ label, value, hint, tone, children }: StatProps): ReactNode {
  return (
    <div className="min-w-0 flex-1 basis-36 space-y-1 bg-surface px-4 py-3">
      <dt className="font-medium text-muted text-xs">{label}</dt>
      <dd className={cn("font-semibold text-xl tabular-nums tracking-tight", tone && tones[tone].text)}>{value}</dd>
      {hint && <dd className="wrap-anywhere text-muted text-xs">{hint}</dd>}
      {children && <dd>{children}</dd>}
    </div>
  );
}
