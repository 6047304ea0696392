import type { Outputs } from "../api/trpc.ts";
import { formatCount, pluralise } from "../ui/format.ts";

/** Accounts for every request that a source refused for its signature. The counts add up to `refused`. */
export function recoverableLines({
  ids,
  repeats,
  stillRefused,
  recovered,
  notKept,
}: Outputs["refusals"]["recoverable"]): { count: number; text: string }[] {
  return [
    { count: ids.length, text: "Now verified, and can be recovered." },
    ...stillRefused.map(({ count, cause }) => ({ count, text: `Still refused. ${cause}` })),
    { count: repeats, text: "Now verified, with nothing to put: a repeat of an event, or a check of the URL." },
    { count: recovered, text: "Dealt with by an earlier recovery." },
    {
      count: notKept,
      text: "Not kept whole, as part of a flood or for their size. Only the provider can send those again.",
    },
  ].filter(({ count }) => count > 0);
}

/** What a recovery did, which can be less than was shown. */
export function recoveredSentence(
  { messageIds, repeats, stillRefused, stoppedBy }: Outputs["refusals"]["recover"],
  asked: number,
): string {
  const refused = stillRefused.reduce((sum, { count }) => sum + count, 0);
  const done = messageIds.length;
  return [
    done === asked
      ? `Put ${pluralise(done, "message")}.`
      : `Put ${formatCount(done)} of ${pluralise(asked, "message")}.`,
    repeats > 0 && `${formatCount(repeats)} had been put meanwhile.`,
    refused > 0 && `${formatCount(refused)} no longer verified.`,
    stoppedBy && `Stopped: ${stoppedBy}`,
  ]
    .filter(Boolean)
    .join(" ");
}
