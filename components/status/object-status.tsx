"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { pageOf } from "../palette/object-kinds.ts";
import { ButtonLink } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { listBehind, type Subject } from "./page-of-concern.ts";
import { type Status, StatusBadge, severityTones } from "./status-badge.tsx";

/** Nothing once a refresh fails, since the last answer may no longer be true. */
function useStatus(subject: Subject): Status | undefined {
  const { data, isError } = useQuery(useTRPC().monitoring.status.queryOptions(subject, live));
  return isError ? undefined : data;
}

export function ObjectBadge({ subject }: { subject: Subject }): ReactNode {
  const status = useStatus(subject);
  return status && <StatusBadge {...status} />;
}

function Sentence({ summary, since }: Status["also"][number]): ReactNode {
  return (
    <>
      {summary}{" "}
      {since && (
        <span className="whitespace-nowrap text-muted text-xs">
          (began <RelativeTime at={since} />)
        </span>
      )}
    </>
  );
}

function linkToCause({ state, cause }: Status["also"][number], subject: Subject): ReactNode {
  const link = cause ? { label: `Open the ${cause.kind}`, href: pageOf(cause) } : listBehind(state, subject);
  return (
    link && (
      <ButtonLink size="sm" href={link.href}>
        {link.label}
      </ButtonLink>
    )
  );
}

/** Why the object is in its state: a line if all is well, and otherwise a callout for each trouble. */
export function StatusNote({ subject }: { subject: Subject }): ReactNode {
  const status = useStatus(subject);
  const troubled = status?.severity === "danger" || status?.severity === "warning";
  return (
    <section aria-label="Status" className="wrap-anywhere min-h-5 w-full space-y-2">
      {troubled ? (
        [status, ...status.also].map((trouble) => (
          <Callout key={trouble.state} tone={severityTones[trouble.severity]} action={linkToCause(trouble, subject)}>
            <Sentence {...trouble} />
          </Callout>
        ))
      ) : (
        <p className="text-muted">{status && <Sentence {...status} />}</p>
      )}
    </section>
  );
}
