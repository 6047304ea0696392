import type { Outputs } from "../api/trpc.ts";
import { formatCount, pluralise } from "../ui/format.ts";
import { jobKinds } from "./job-kinds.ts";

type Job = Pick<Outputs["recovery"]["job"], "kind" | "status" | "total" | "done" | "skipped" | "note" | "target">;

/** Of a job that ran to its end: how many of the counted messages were no longer there for it. */
export function missedBy({ status, total, done, skipped }: Job): number {
  return status === "done" ? Math.max(0, total - done - skipped) : 0;
}

/** What a job that has ended really did. */
export function describeOutcome(job: Job): string {
  const { kind, done, skipped, note, target } = job;
  const missed = missedBy(job);
  return [
    `${jobKinds[kind].past} ${pluralise(done, "message")}${target ? ` to ${target}` : ""}`,
    missed > 0 && `${formatCount(missed)} had moved on since the count`,
    skipped > 0 && `Skipped ${formatCount(skipped)}${note ? `: ${note}` : ""}`,
  ]
    .filter(Boolean)
    .join(". ");
}
