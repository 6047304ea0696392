import { Eraser, RotateCcw } from "lucide-react";
import Link from "next/link";
import { Fragment, type ReactNode } from "react";
import type { Query } from "../../common/dashboard-paths.ts";
import type { Outputs } from "../api/trpc.ts";
import { NameLink } from "../messages/links.tsx";
import { paths } from "../shell/paths.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { formatCount, pluralise } from "../ui/format.ts";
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
  /** The subscription or customer that the page is narrowed to. */
  whose: Query;
  onChoose: (chosen: Chosen) => void;
}

/** What failed, and what it answered. */
export function Failures({ group: { failures, reason, detail, count } }: { group: Group }): ReactNode {
  // Backed-out messages share a cause, whatever reasons their readers gave.
  const shared = reason === "backout" ? undefined : detail;
  const lines: Group["failures"] = failures.length > 0 ? failures : [{ detail: shared }];
  // A transaction's rules all fail with one answer.
  return [...Map.groupBy(lines, (it) => it.detail)].map(([own, actions]) => (
    <div key={own ?? ""} className="wrap-anywhere">
      <p className="line-clamp-4" title={own ?? detail}>
        {own ?? (count > 1 ? `The newest: ${detail}` : detail)}
      </p>
      <p className="flex flex-wrap gap-x-3 text-muted text-xs">
        {actions.map(({ rule, endpoint }) => (
          <Fragment key={`${rule} ${endpoint}`}>
            {rule && (
              <span>
                Rule <NameLink kind="rule" name={rule} />
              </span>
            )}
            {endpoint && (
              <span>
                Endpoint <NameLink kind="endpoint" name={endpoint} />
              </span>
            )}
          </Fragment>
        ))}
      </p>
    </div>
  ));
}

function Subscriptions({ group: { subscriptions, manager } }: { group: Group }): ReactNode {
  if (!subscriptions) return null;
  const { count, names } = subscriptions;
  return (
    <p className="flex flex-wrap gap-x-2 text-muted text-xs">
      {count === 1 ? "Subscription" : "Subscriptions"}
      {names.map((name) => (
        <NameLink key={name} kind="subscription" name={name} manager={manager} />
      ))}
      {count > names.length && <span>and {formatCount(count - names.length)} more</span>}
    </p>
  );
}

/** The dead letters of one reason, with a row for each cause. */
export function Cause({ reason, groups, whose, onChoose }: CauseProps): ReactNode {
  const { label, advice } = reasons[reason];
  return (
    <Card flush title={label} description={advice}>
      <ul className="divide-y">
        {groups.map((group) => {
          const { cause, queue, manager, origin, originDeleted, destination, count, oldestAt, newestAt } = group;
          return (
            <li key={`${queue} ${manager} ${cause}`} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
              <Link
                href={paths.queue(queue, { manager, state: "waiting", reason, origin, cause, ...whose })}
                prefetch={false}
                className="min-w-28 rounded-md bg-danger-soft px-2 py-1 text-center font-semibold text-danger tabular-nums hover:underline"
              >
                {pluralise(count, "message")}
              </Link>
              <div className="wrap-anywhere min-w-0 flex-1 basis-72">
                <p className="font-medium">
                  {destination && `For ${destination}`}
                  {!destination && (
                    <>
                      From{" "}
                      {originDeleted || !origin ? (
                        `${origin || "another queue"}${originDeleted ? " (deleted)" : ""}`
                      ) : (
                        <NameLink kind={group.subscriptions ? "topic" : "queue"} name={origin} manager={manager} />
                      )}
                    </>
                  )}{" "}
                  <span className="font-normal text-muted">
                    at {manager}, now on {queue}
                  </span>
                </p>
                <Failures group={group} />
                <Subscriptions group={group} />
              </div>
              <div className="text-muted text-xs max-sm:flex-1 sm:text-right">
                <p>
                  Newest <RelativeTime at={newestAt} />
                </p>
                <p>
                  Oldest <RelativeTime at={oldestAt} />
                </p>
              </div>
              <div className="flex gap-1">
                <Button changes icon={RotateCcw} onClick={() => onChoose({ kind: "redrive", group })}>
                  Redrive
                </Button>
                <IconButton changes label="Purge" icon={Eraser} onClick={() => onChoose({ kind: "purge", group })} />
              </div>
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
