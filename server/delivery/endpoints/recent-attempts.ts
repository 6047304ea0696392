import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { publicId } from "../../engine/messages/message.ts";
import type { AttemptStep, Step } from "../../engine/messages/steps.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { rowsOf, type Statement } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import type { LoggedAttempt } from "../webhooks/attempt-log.ts";
import { withSecretsBlanked } from "../webhooks/blank-secrets.ts";

export const ShownAttempt = z.object({
  messageId: z.string(),
  delivered: z.boolean(),
  at: Time,
  ms: z.number(),
  url: z.string(),
  method: z.string().optional().describe("Unless it is POST."),
  status: z.int().optional(),
  cause: z.string().optional().describe("Why there was no usable answer, such as dns, refused, tls or timeout."),
  detail: z.string().optional(),
  response: z
    .string()
    .optional()
    .describe("In lists of attempts: the start of the answer, while the message's timeline has it."),
});
export type ShownAttempt = z.infer<typeof ShownAttempt>;

export function showAttempt(attempt: LoggedAttempt): ShownAttempt {
  return { ...attempt, messageId: publicId(attempt.messageId), at: isoTime(attempt.at) };
}

/** For each call, the steps of the event that mentions its time, among its message's latest. */
const readSteps: Statement = {
  name: "steps-of-attempts",
  text: `
    select (
      select data from (select data from event where tenant_id = $1 and message_id = a.id order by id desc limit 50) e
      where strpos(data::text, '"at":' || a.at) > 0 limit 1) as steps
    from unnest($2::uuid[], $3::text[]) with ordinality a(id, at, place) order by place`,
};

/** Newest first. Failures are kept apart, so that a busy endpoint's successes do not push them out. */
export async function recentAttempts(
  { prisma, enginePool, vault }: Platform,
  endpoint: Definition<"endpoint">,
  list: "attempts" | "failures",
): Promise<ShownAttempt[]> {
  const { id, tenantId, createdVersion } = endpoint;
  const state = await prisma.endpointState.findUnique({ where: { endpointId: id, tenantId, createdVersion } });
  const attempts = (state?.[list] ?? []) as unknown as LoggedAttempt[];
  // An answer can quote its message, so it is kept only in the message's history, where erasure and retention reach it.
  const values = [tenantId, attempts.map(({ messageId }) => messageId), attempts.map(({ at }) => String(at))];
  const events = await rowsOf<{ steps: Step[] | null }>(enginePool, readSteps, values);
  return attempts.map((attempt, place) => {
    const step = events[place]?.steps?.find(
      (it): it is AttemptStep => it.type === "attempt" && it.endpoint === id && it.at === attempt.at,
    );
    return { ...showAttempt(attempt), response: step && withSecretsBlanked(vault, endpoint, step).response };
  });
}
