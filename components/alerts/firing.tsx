import Link from "next/link";
import type { ReactNode } from "react";
import { pageOfConcern } from "../status/page-of-concern.ts";
import { Card } from "../ui/card.tsx";
import { formatCount } from "../ui/format.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import type { Alert } from "./alert-types.ts";

export function Firing({ alerts }: { alerts: Alert[] }): ReactNode {
  const firing = alerts.flatMap(({ name, firing }) => (firing ? [{ name, ...firing }] : []));
  if (firing.length === 0) return null;
  return (
    <Card flush title="Firing now" description="Each cause is as it was when the alert fired.">
      <ul aria-label="Firing now" className="divide-y">
        {firing.map(({ name, firedAt, count, subjects }) => (
          <li key={name} className="wrap-anywhere grid gap-x-6 gap-y-1.5 px-4 py-3 md:grid-cols-[16rem_minmax(0,1fr)]">
            <div>
              <p className="font-medium">
                <StateBadge tone="danger">Firing</StateBadge> <span className="ml-1">{name}</span>
              </p>
              <p className="mt-1 text-muted text-xs">
                Fired <RelativeTime at={firedAt} />
              </p>
            </div>
            <ul className="space-y-1.5">
              {subjects.map((subject) => (
                <li key={`${subject.name}@${subject.manager}`}>
                  <Link href={pageOfConcern(subject)} prefetch={false} className="link">
                    {subject.name}
                  </Link>
                  {subject.manager && ` on ${subject.manager}`}
                  <p className="text-muted">{subject.summary}</p>
                </li>
              ))}
              {count > subjects.length && (
                <li className="text-muted">And {formatCount(count - subjects.length)} more.</li>
              )}
            </ul>
          </li>
        ))}
      </ul>
    </Card>
  );
}
