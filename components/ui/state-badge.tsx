import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "./cn.ts";
import { type Tone, tones } from "./tone.ts";

const badge =
  "inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded-md px-1.5 align-middle font-medium text-xs";

export function StateBadge({
  tone,
  icon,
  children,
}: {
  tone: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}): ReactNode {
  const Icon = icon ?? tones[tone].icon;
  return (
    <span className={cn(badge, tones[tone].text, tones[tone].soft)}>
      <Icon className="size-3 stroke-[2.25]" />
      {children}
    </span>
  );
}

/** A kind or label that is not a state, so it has no colour. */
export function Tag({ children }: { children: ReactNode }): ReactNode {
  return <span className={cn(badge, "border text-muted")}>{children}</span>;
}
