import type { ReactNode } from "react";
import { formatBytes, formatCount } from "../ui/format.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Stat, Stats } from "../ui/stat.tsx";
import type { Queue } from "./queue-data.ts";

export function QueueFigures({ queue }: { queue: Queue }): ReactNode {
  const { depth, bytes, oldestAt, leased, scheduled, totals } = queue;
  return (
    <Stats>
      <Stat label="Depth" value={formatCount(depth)} hint={formatBytes(bytes)} />
      <Stat label="Oldest arrived" value={<RelativeTime at={oldestAt} />} />
      <Stat label="Delayed or retrying" value={formatCount(scheduled)} hint={`${formatCount(leased)} with readers`} />
      <Stat label="Consumed" value={formatCount(totals.consumed)} hint={`of ${formatCount(totals.arrived)} arrived`} />
      <Stat
        label="Failed attempts"
        value={formatCount(totals.failedAttempts)}
        hint="in all"
        tone={totals.failedAttempts > 0 ? "warning" : undefined}
      />
      <Stat
        label="Dead-lettered"
        value={formatCount(totals.deadLettered)}
        hint="in all"
        tone={totals.deadLettered > 0 ? "danger" : undefined}
      />
    </Stats>
  );
}
