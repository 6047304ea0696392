"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { paths } from "../shell/paths.ts";
import { ButtonLink } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { pluralise } from "../ui/format.ts";
import { RelativeTime } from "../ui/relative-time.tsx";

/** For the overview. It shows nothing on a day without refusals. */
export function RecentRefusals(): ReactNode {
  const { data } = useQuery(useTRPC().refusals.summary.queryOptions({}, live));
  const recent = data?.tenant?.filter(({ lastDay }) => lastDay > 0) ?? [];
  if (recent.length === 0) return null;
  const all = (
    <ButtonLink href={paths.refusals} size="sm">
      Show all
    </ButtonLink>
  );
  return (
    <Card flush title="Refused requests in the last day" actions={all}>
      <ul className="divide-y">
        {recent.map(({ code, status, lastDay, lastAt, cause, acceptedSince }) => (
          <li key={code} className="wrap-anywhere px-4 py-2">
            <span className="font-medium">
              {pluralise(lastDay, "request")} with {status} {code.replaceAll("_", " ")}.
            </span>{" "}
            <span className="text-muted">
              {acceptedSince ? (
                <>
                  The latest was <RelativeTime at={lastAt} />, and requests have been accepted since.
                </>
              ) : (
                <>
                  One of them, <RelativeTime at={lastAt} />: {cause}
                </>
              )}
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
