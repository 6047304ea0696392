import { withSecretsBlanked } from "../../delivery/webhooks/blank-secrets.ts";
import type { Caller } from "../../engine/caller.ts";
import { awaitArrivals } from "../../engine/messages/await-arrivals.ts";
import { loadMessages, type MessageKey } from "../../engine/messages/load-messages.ts";
import type { Message } from "../../engine/messages/message.ts";
import { rowsOf, type Statement } from "../../platform/database.ts";
import { loadOutline, type Outline, type StoredStep, TOLD_COPIES } from "./load-outline.ts";

/** Together they bound one timeline: a put can lead to 1,000 copies, and a retry policy to thousands of attempts. */
const MAX_MESSAGES = 100;
const MAX_BODY_BYTES = 32 * 1024 * 1024;
const MAX_ROWS = 2000;

/** All that a timeline holds about one message. */
export interface History extends Outline {
  message: Message;
}

/** The history of a message or of one related to it, before its body has been loaded. */
interface Relative extends Outline, MessageKey {
  size: number;
}

const headOf: Statement = {
  name: "timeline-head",
  text: `select octet_length(body) as size, properties->'parent'->>'id' as "parentId"
    from message where tenant_id = $1 and id = $2`,
};

async function outlineRelatives(
  caller: Caller,
  id: string,
  only: number[] | undefined,
): Promise<{ outlines: Relative[]; truncated: boolean }> {
  const [{ enginePool }, { tenantId }] = [caller.services, caller.scope];
  const outlines: Relative[] = [];
  const wanted = new Map<string, "itself" | "ancestor" | "descendant">([[id, "itself"]]);
  let [rowsLeft, bytesLeft, copiesLeft] = [MAX_ROWS, MAX_BODY_BYTES, TOLD_COPIES];
  for (const [messageId, relation] of wanted) {
    if (outlines.length === MAX_MESSAGES || rowsLeft <= 0 || bytesLeft <= 0) return { outlines, truncated: true };
    const [head] = await rowsOf<{ size: number; parentId: string | null }>(enginePool, headOf, [tenantId, messageId]);
    if (!head) continue;
    const outline = await loadOutline(caller, messageId, { rows: rowsLeft, copies: copiesLeft }, only);
    rowsLeft -= outline.rows;
    copiesLeft -= outline.told.length;
    bytesLeft -= head.size;
    outlines.push({ tenantId, messageId, size: head.size, ...outline });

    const parent = relation === "descendant" ? undefined : head.parentId;
    if (parent && !wanted.has(parent)) wanted.set(parent, "ancestor");
    for (const { step } of relation === "ancestor" ? [] : outline.steps) {
      // A report's own journey would only repeat the route backwards.
      if (step.type === "reported" || step.type === "reportReceived") continue;
      if ("child" in step && step.child && !wanted.has(step.child)) wanted.set(step.child, "descendant");
    }
  }
  return { outlines, truncated: outlines.some(({ cut }) => cut) };
}

/** The message, those that it was made from, and those that were made from it. Empty if it does not exist. */
export async function loadHistories(
  caller: Caller,
  id: string,
  only: number[] | undefined,
): Promise<{ histories: History[]; truncated: boolean }> {
  const { services, scope, catalog, roomForAnswer } = caller;
  const { enginePool } = services;
  await awaitArrivals(services, scope.tenantId);
  const { outlines, truncated } = await outlineRelatives(caller, id, only);
  // Memory for all the bodies is reserved at once, since timelines that each held some and waited for more could
  // deadlock.
  await roomForAnswer?.(outlines.reduce((sum, { size }) => sum + size, 0));
  const messages = await loadMessages(enginePool, outlines);
  const shown = ({ step, ...stored }: StoredStep): StoredStep => ({
    ...stored,
    step: step.type === "attempt" ? withSecretsBlanked(services.vault, catalog.endpoint(step.endpoint), step) : step,
  });
  const histories = outlines.flatMap((outline, index) => {
    const message = messages[index];
    return message ? { ...outline, message, steps: outline.steps.map(shown) } : [];
  });
  return { histories, truncated };
}
