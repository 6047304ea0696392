import { z } from "zod";
import type { Platform } from "../../platform/platform.ts";

/** A run comes each minute and takes up to another, so a lag of two minutes is normal. */
const BEHIND_SECONDS = 300;

export const RetentionLag = z.object({
  lagSeconds: z.number().describe("All that passed its retention longer ago than this has been deleted."),
  behind: z.boolean().describe(`Whether that is more than ${BEHIND_SECONDS} seconds.`),
});

export async function readDoneUpTo({ prisma }: Platform): Promise<number> {
  return Number((await prisma.retentionProgress.findFirstOrThrow()).doneUpTo);
}

/** The lag counts from what the last run left undone, so it also rises while runs fail or no worker runs. */
export function lagAt(now: number, doneUpTo: number): z.infer<typeof RetentionLag> {
  const lagSeconds = Math.max(0, Math.floor((now - doneUpTo) / 1000));
  return { lagSeconds, behind: lagSeconds > BEHIND_SECONDS };
}
