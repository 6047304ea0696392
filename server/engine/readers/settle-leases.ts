import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Ledger } from "../commit/ledger.ts";
import type { Engine } from "../engine.ts";
import type { Delivery } from "../messages/delivery.ts";
import { guessQueueId, openQueue } from "../messages/open-queue.ts";
import { noteReader } from "./presence.ts";
import { findLeased } from "./receipt.ts";

export const Receipts = ManagerRef.extend({ receipts: z.array(z.string().max(64)).min(1).max(1000) });

/** Commits what a reader does with `count` messages that it has received. */
export function commitAsReader<Result>(
  { committer, catalogs }: Engine,
  scope: Scope,
  ref: ManagerRef,
  count: number,
  work: (ledger: Ledger, queue: Definition<"queue">) => Result,
): Promise<Result> {
  const { tenantId } = scope;
  return committer.commit({
    tenantId,
    queueId: guessQueueId(catalogs.cached(tenantId), ref),
    weight: count,
    apply(ledger) {
      const { queue } = openQueue(ledger.catalog(tenantId), scope, ref, "receive");
      noteReader(ledger, queue);
      return work(ledger, queue);
    },
  });
}

/**
 * Applies `settle` to the delivery of each receipt. Stale receipts are refused after the others have been applied,
 * since failing a good ack would only cause a duplicate.
 */
export async function settleLeases(
  engine: Engine,
  scope: Scope,
  input: z.infer<typeof Receipts>,
  settle: (ledger: Ledger, delivery: Delivery) => void,
): Promise<{ count: number }> {
  const receipts = [...new Set(input.receipts)];
  const stale = await commitAsReader(engine, scope, input, receipts.length, (ledger, queue) =>
    receipts.filter((receipt) => {
      const delivery = findLeased(ledger, queue, receipt);
      if (delivery) settle(ledger, delivery);
      return !delivery;
    }),
  );
  if (stale.length === 0) return { count: receipts.length };
  const others = stale.length < receipts.length ? " The others were applied." : "";
  const message = `${stale.length} of ${receipts.length} receipt(s) are stale: the lease has ended or was already settled.${others}`;
  throw new Refusal("stale_receipt", message, { stale });
}
