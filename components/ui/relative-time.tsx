"use client";

import type { ReactNode } from "react";
import { formatExactTime, formatRelative } from "./format.ts";
import { Tooltip } from "./tooltip.tsx";
import { useNow } from "./use-now.ts";

function Moment({ at }: { at: string }): ReactNode {
  const relative = useNow((now) => formatRelative(Date.parse(at), now));
  return (
    <Tooltip content={formatExactTime(at)}>
      <time dateTime={at} className="whitespace-nowrap tabular-nums" suppressHydrationWarning>
        {relative}
      </time>
    </Tooltip>
  );
}

export function RelativeTime({ at }: { at: string | null | undefined }): ReactNode {
  return at ? <Moment at={at} /> : <span className="text-muted">—</span>;
}
