import { Pause } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount } from "../ui/format.ts";
import { StateBadge } from "../ui/state-badge.tsx";
import { holdsMessages, type Queue } from "./queue-data.ts";

/** Whatever about a queue needs someone's attention. */
export function QueueHealth({ queue }: { queue: Queue }): ReactNode {
  const { putEnabled, receiveEnabled, depth, maxDepth, stuck, parked, unmatched } = queue;
  return (
    <>
      {holdsMessages(queue) && depth >= maxDepth && <StateBadge tone="danger">Full</StateBadge>}
      {stuck > 0 && <StateBadge tone="danger">{formatCount(stuck)} stuck</StateBadge>}
      {parked > 0 && <StateBadge tone="warning">{formatCount(parked)} parked</StateBadge>}
      {unmatched > 0 && <StateBadge tone="warning">{formatCount(unmatched)} unmatched</StateBadge>}
      {!putEnabled && (
        <StateBadge tone="warning" icon={Pause}>
          Puts inhibited
        </StateBadge>
      )}
      {!receiveEnabled && (
        <StateBadge tone="warning" icon={Pause}>
          Receives inhibited
        </StateBadge>
      )}
    </>
  );
}
