import type { Outputs } from "../api/trpc.ts";
import { formatCount, pluralise } from "../ui/format.ts";

export type QueuePreview = Outputs["browsing"]["previewChange"]["queues"][number];

const fates = {
  sent: "acted on by a rule at once",
  discarded: "discarded",
  deadLettered: "dead-lettered",
} as const;

/** What a change would do to one queue's waiting messages, a sentence for each thing. None if it would do nothing. */
export function backlogEffects(preview: QueuePreview): string[] {
  const { exact, tried, waiting } = preview;
  const effects = Object.entries(fates).flatMap(([fate, words]) => {
    const count = preview[fate as keyof typeof fates];
    return count > 0 ? `${exact ? "" : "At least "}${pluralise(count, "message")} will be ${words}.` : [];
  });
  if (exact) return effects;
  if (tried === 0) return ["They were not tried, because other queues held too many. Any of them may be affected."];
  const unchanged = effects.length > 0 ? "" : ", and nothing changes for those";
  const rest = formatCount(Math.max(1, waiting - tried));
  return [
    ...effects,
    `Only the oldest ${formatCount(tried)} were tried${unchanged}. The other ${rest} may be affected.`,
  ];
}
