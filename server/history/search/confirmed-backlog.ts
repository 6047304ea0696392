import { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import { formatAddress } from "../../catalog/names.ts";
import { hasClearlyGrown, outdated, PreviewInput, Previews } from "../../catalog/previews.ts";
import type { Caller } from "../../engine/caller.ts";
import { previewChange, QueuePreview } from "./preview-change.ts";

const FATES = { discarded: "discarded", deadLettered: "dead-lettered", sent: "acted on" };
type Fate = keyof typeof FATES;

export const ChangePreview = z.object({
  queues: z.array(QueuePreview).describe("Those whose waiting messages the triggers would look at again."),
  preview: z.string().describe("Send it with the save, which is then refused if the counts have clearly grown."),
});

/** For the input of a save. */
export const BacklogShown = {
  preview: PreviewInput.describe(
    "From preview-change. The save is refused if it would act on clearly more waiting messages than that showed.",
  ),
};

function previewsOf(caller: Caller): Previews<QueuePreview[]> {
  return new Previews(caller, "backlog");
}

/** The most messages that could meet this fate: those counted, and all that the preview had no time to try. */
function mostOf(counts: QueuePreview | undefined, fate: Fate): number {
  return counts ? counts[fate] + (counts.exact ? 0 : Math.max(0, counts.waiting - counts.tried)) : 0;
}

function addressOf({ queue, manager }: QueuePreview): string {
  return formatAddress({ name: queue, manager });
}

/** What a change would do to the messages that wait, with the `preview` that binds its save to that. */
export async function showBacklog(
  caller: Caller,
  edit: (draft: Draft) => unknown,
): Promise<z.infer<typeof ChangePreview>> {
  const queues = await previewChange(caller, edit);
  return { queues, preview: previewsOf(caller).seal(queues) };
}

/**
 * Counts again just before a save, and refuses if clearly more messages are affected than `preview` showed. A save
 * without one is not checked.
 */
export async function refuseLargerBacklog(
  caller: Caller,
  preview: string | undefined,
  edit: (draft: Draft) => unknown,
): Promise<void> {
  const shown = previewsOf(caller).open(preview);
  if (!shown) return;
  for (const counts of await previewChange(caller, edit)) {
    const earlier = shown.find((it) => addressOf(it) === addressOf(counts));
    for (const fate of Object.keys(FATES) as Fate[]) {
      const [before, now] = [mostOf(earlier, fate), mostOf(counts, fate)];
      if (!hasClearlyGrown(before, now)) continue;
      const which = `The messages on "${counts.queue}" that ${counts.exact ? "would" : "may"} be ${FATES[fate]}`;
      throw outdated(`${which} have gone from ${before} to ${now}`);
    }
  }
}
