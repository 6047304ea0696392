import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { publicId } from "../../engine/messages/message.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import type { Platform } from "../../platform/platform.ts";
import type { LoggedAttempt } from "../webhooks/attempt-log.ts";

export const ShownAttempt = z.object({
  messageId: z.string(),
  delivered: z.boolean(),
  at: Time,
  ms: z.number(),
  url: z.string(),
  status: z.int().optional(),
  cause: z.string().optional().describe("Why there was no usable answer, such as dns, refused, tls or timeout."),
  detail: z.string().optional(),
});
export type ShownAttempt = z.infer<typeof ShownAttempt>;

export function showAttempt(attempt: LoggedAttempt): ShownAttempt {
  return { ...attempt, messageId: publicId(attempt.messageId), at: isoTime(attempt.at) };
}

/** Newest first. Failures are kept apart, so that a busy endpoint's successes do not push them out. */
export async function recentAttempts(
  { prisma }: Platform,
  { id, tenantId, createdVersion }: Definition<"endpoint">,
  list: "attempts" | "failures",
): Promise<ShownAttempt[]> {
  const state = await prisma.endpointState.findUnique({ where: { endpointId: id, tenantId, createdVersion } });
  return ((state?.[list] ?? []) as unknown as LoggedAttempt[]).map(showAttempt);
}
