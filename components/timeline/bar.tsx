import type { CSSProperties, ReactNode } from "react";
import { cn } from "../ui/cn.ts";
import type { Span } from "./time-steps.ts";

const shapes: Record<Span["kind"], string> = {
  instant: "size-2 -translate-x-1/2 rotate-45 rounded-[1px] bg-current",
  running: "h-3 min-w-1 rounded-[3px] bg-current",
  waiting: "h-1.5 min-w-1 rounded-xs bg-[repeating-linear-gradient(120deg,currentColor_0_1.5px,transparent_1.5px_4px)]",
  future: "h-3 min-w-1 rounded-[3px] border border-current border-dashed",
};

export function percent(fraction: number): string {
  return `${(fraction * 100).toFixed(2)}%`;
}

export function Bar({
  kind,
  className,
  style,
}: Pick<Span, "kind"> & { className?: string; style?: CSSProperties }): ReactNode {
  return <span data-bar={kind} className={cn("block", shapes[kind], className)} style={style} />;
}
