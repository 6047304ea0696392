import type { Platform } from "../../platform/platform.ts";
import { randomId } from "../../platform/secrets.ts";
import { blankSecrets } from "../webhooks/blank-secrets.ts";
import type { Dispatcher } from "../webhooks/dispatcher.ts";
import type { Attempt, CallResult, WebhookCall } from "../webhooks/outcome.ts";
import { targetOf } from "../webhooks/target.ts";
import { BATCH_PREFIX, batchBody } from "./batch-body.ts";
import type { Destination, Item } from "./item.ts";
import { namedFailures } from "./named-failures.ts";

export type BatchHost = Platform & { dispatcher: Dispatcher };

/** Items whose call failed as a whole, and that have yet to be settled. */
export interface FailedCall {
  kind: "failed";
  items: Item[];
  result: Extract<CallResult, { kind: "failed" }>;
}

/** Unless the call failed, its items have been settled: the endpoint `accepted` it, or they were `putBack` to wait. */
export type Called = FailedCall | { kind: "accepted" | "putBack" };

const KEPT_REASON = 300;
const UNREADABLE = "The answer was cut off or is too large, so it is not known whether it names failed items.";

function settleAccepted(
  { vault }: BatchHost,
  { endpoint }: Destination,
  items: Item[],
  attempt: Attempt,
  named: Map<string, string | undefined>,
): void {
  const [delivered, jitter] = [{ kind: "delivered", attempt } as const, Math.random()];
  for (const item of items) {
    if (!named.has(item.id)) {
      item.settle(delivered);
      continue;
    }
    const reason = blankSecrets(named.get(item.id) ?? "", targetOf(vault, endpoint)).slice(0, KEPT_REASON);
    const said = reason ? `: ${reason.toWellFormed().replaceAll("\0", "\ufffd")}` : ".";
    const detail = `The answer named this item as failed${said}`;
    item.settle({ kind: "failed", attempt: { ...attempt, cause: "item", detail }, jitter });
  }
}

/** Makes one call with those of the items that are still wanted. */
export async function callBatch(
  host: BatchHost,
  to: Destination,
  given: Item[],
  how: Pick<WebhookCall, "resumed" | "suspect">,
): Promise<Called> {
  const { items = [], unwanted = [] } = Object.groupBy(given, (item) => (item.abandoned() ? "unwanted" : "items"));
  for (const item of unwanted) item.settle({ kind: "abandoned" });
  if (!items[0]) return { kind: "putBack" };
  // Each call has a new id. Otherwise a receiver that drops repeats by id would drop the retry of an item that it
  // failed.
  const batch = { id: randomId(BATCH_PREFIX), size: items.length };
  const outcome = await host.dispatcher.send({
    ...how,
    endpoint: to.endpoint,
    webhookId: batch.id,
    messageId: items[0].messageId,
    path: to.path,
    headers: { ...to.headers, "content-type": to.format.contentType, "signalbox-batch-size": `${batch.size}` },
    body: batchBody(to.format, items),
    batch: { size: batch.size, max: to.settings.max },
    wantResponse: true,
    abandoned: () => items.some((item) => item.abandoned()),
  });
  if (outcome.kind === "abandoned") return callBatch(host, to, items, how);
  if (outcome.kind === "waiting") {
    for (const item of items) item.settle(outcome);
    return { kind: "putBack" };
  }

  const attempt: Attempt = { ...outcome.attempt, batch };
  // The answer is not kept: it can quote any item, and erasing that message would not clean the others' timelines.
  if (batch.size > 1) attempt.response = attempt.responseHeaders = undefined;
  const failed = (more?: Partial<Attempt>): FailedCall => ({
    kind: "failed",
    items,
    result: { ...outcome, kind: "failed", attempt: { ...attempt, ...more } },
  });
  if (outcome.kind === "failed") return failed(attempt.cause === "reply" ? { detail: UNREADABLE } : undefined);
  const named = namedFailures(outcome.response, items);
  if (typeof named === "string") return failed({ cause: "reply", detail: named });
  settleAccepted(host, to, items, attempt, named);
  return { kind: "accepted" };
}
