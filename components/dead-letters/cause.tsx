import { Eraser, RotateCcw } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Outputs } from "../api/trpc.ts";
import { NameLink } from "../messages/links.tsx";
import { paths } from "../shell/paths.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { pluralise } from "../ui/format.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import { type Reason, reasons } from "./reasons.ts";

type Group = Outputs["browsing"]["deadLetters"]["groups"][number];

export interface Chosen {
  kind: "redrive" | "purge";
  group: Group;
}

interface CauseProps {
  reason: Reason;
  groups: Group[];
  onChoose: (chosen: Chosen) => void;
}

/** The dead letters of one reason, by the queue that they came from. */
export function Cause({ reason, groups, onChoose }: CauseProps): ReactNode {
  const { label, advice } = reasons[reason];
  return (
    <Card flush title={label} description={advice}>
      <ul className="divide-y">
        {groups.map((group) => {
          const { queue, manager, origin, count, detail, oldestAt, newestAt } = group;
          return (
            <li key={`${queue} ${manager} ${origin}`} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
              <Link
                href={paths.queue(queue, { manager, state: "waiting", reason, origin })}
                prefetch={false}
                className="min-w-28 rounded-md bg-danger-soft px-2 py-1 text-center font-semibold text-danger tabular-nums hover:underline"
              >
                {pluralise(count, "message")}
              </Link>
              <div className="wrap-anywhere min-w-0 flex-1 basis-72">
                <p className="font-medium">
                  From {origin ? <NameLink kind="queue" name={origin} manager={manager} /> : "a deleted queue"}{" "}
                  <span className="font-normal text-muted">
                    at {manager}, now on {queue}
                  </span>
                </p>
                <p className="line-clamp-2 text-muted" title={detail}>
                  {detail}
                </p>
              </div>
              <div className="text-muted text-xs max-sm:flex-1 sm:text-right">
                <p>
                  Newest <RelativeTime at={newestAt} />
                </p>
                <p>
                  Oldest <RelativeTime at={oldestAt} />
                </p>
              </div>
              {/* With no origin to filter by, a job would also take the other queues' dead letters. */}
              {origin && (
                <div className="flex gap-1">
                  <Button changes icon={RotateCcw} onClick={() => onChoose({ kind: "redrive", group })}>
                    Redrive
                  </Button>
                  <IconButton changes label="Purge" icon={Eraser} onClick={() => onChoose({ kind: "purge", group })} />
                </div>
              )}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
