"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { formatInZone } from "../../common/format-in-zone.ts";
import { problemOf } from "../api/problem.ts";
import { useTRPC } from "../api/trpc.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import type { Schedule } from "./schedule-values.ts";

export function NextTimes({ nextTimes, timeZone }: Pick<Schedule, "nextTimes" | "timeZone">): ReactNode {
  return (
    <ol aria-label="Next times" className="space-y-1">
      {nextTimes.map((at) => (
        <li key={at} className="flex justify-between gap-x-4">
          {formatInZone(at, timeZone)}
          <span className="text-muted">
            <RelativeTime at={at} />
          </span>
        </li>
      ))}
    </ol>
  );
}

/** The server's refusal as a sentence, without the field's name in the API. */
function describeFault(error: unknown): string {
  return problemOf(error)
    .detail.replace(/^cron: (has|never)/, "It $1")
    .replace(/^cron: the/, "The")
    .replace(/(?<=^|; )timeZone: /, "");
}

/** Shows the expression that is being typed in words, with its next times. */
export function TimingPreview({ cron, timeZone }: Pick<Schedule, "cron" | "timeZone">): ReactNode {
  const options = { placeholderData: keepPreviousData, retry: false, refetchInterval: 15_000 };
  const { data, error } = useQuery(useTRPC().schedules.preview.queryOptions({ cron, timeZone }, options));
  return (
    <div className="wrap-anywhere min-h-42 space-y-2 rounded-lg border p-3">
      <p role="status" className={error ? "text-muted" : "font-medium"}>
        {error ? describeFault(error) : data?.words}
      </p>
      {data && !error && <NextTimes {...data} />}
    </div>
  );
}
