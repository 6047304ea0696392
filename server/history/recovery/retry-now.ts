import type { Caller } from "../../engine/caller.ts";
import type { CommitHooks } from "../../engine/commit/hooks.ts";
import { type Ledger, rowKey } from "../../engine/commit/ledger.ts";
import { type Delivery, LANE, READERS } from "../../engine/messages/delivery.ts";
import { subscriptionOf } from "../../engine/messages/delivery-data.ts";
import { endWait, unstick } from "../../engine/messages/make-ready.ts";
import { offerToTriggers, rowsAt } from "../../engine/messages/sides.ts";
import { slot } from "../../engine/messages/slot.ts";
import { Refusal } from "../../platform/errors.ts";
import { formatCount } from "../causes/wording.ts";
import { statesBehind } from "../search/browsed-view.ts";
import { waitingSighting } from "../search/sighting.ts";
import { explainWait } from "../timeline/explain-wait.ts";
import { Viewer } from "../timeline/viewer.ts";
import { locate, type MessageRef, noLongerWaits, whichCopy } from "./locate.ts";
import { reopenActions } from "./reopen-actions.ts";

/** The most retries that can be pending on one queue. The list is written with each of its commits. */
const MAX_OWED = 100;

/** The most copies that one request retries, since they all go in one commit. */
const MOST_RETRIED = 2000;

/**
 * The sequence numbers of messages for which a retry was asked while an attempt was under way. Each is retried at once
 * if that attempt fails.
 */
const owedRetries = slot<number[]>("owedRetries");

/**
 * The extra attempt does not count against the retry policy, so asking for a retry never brings a dead letter nearer.
 */
export function retryAtOnce(ledger: Ledger, delivery: Delivery): void {
  const actions = delivery.data.actions?.map(({ retryAt, ...action }) => {
    // A batch goes as soon as it has a retry that is due.
    if (action.waiting === "batch") return { ...action, retryAt: ledger.now };
    return retryAt === undefined ? action : { ...action, failures: Math.max(0, action.failures - 1) };
  });
  endWait(ledger, delivery, actions);
}

function retryStuck(ledger: Ledger, delivery: Delivery): void {
  const ready = unstick(ledger, delivery, reopenActions(delivery.data.actions));
  if (ready.side === READERS) offerToTriggers(ledger, ready);
}

function owe(ledger: Ledger, delivery: Delivery): void {
  const state = ledger.state(ledger.queue(delivery));
  const owed = owedRetries.get(state) ?? [];
  if (owed.length >= MAX_OWED) {
    const message = `${MAX_OWED} retries in this queue already wait for attempts that are under way. Let those end first.`;
    throw new Refusal("conflict", message);
  }
  owedRetries.set(ledger, state, [...owed, delivery.seq]);
}

function retry(ledger: Ledger, delivery: Delivery): "started" | "queued" | undefined {
  const { state, side, data } = delivery;
  if (state === "ready" && side === LANE) {
    owe(ledger, delivery);
    return "queued";
  }
  if (state === "stuck") retryStuck(ledger, delivery);
  else if (state === "scheduled") retryAtOnce(ledger, delivery);
  // It waits for one endpoint or for a command, and to retry another action.
  else if ((state === "parked" || state === "awaitingCommand") && data.actions?.some(({ retryAt }) => retryAt))
    retryAtOnce(ledger, delivery);
  else return undefined;
  return "started";
}

export const owedRetryHooks: CommitHooks = {
  closing(ledger, state) {
    const owed = owedRetries.get(state);
    if (!owed) return;
    const rows = ledger.changes(state);
    const left = owed.filter((seq) => {
      const current = rows.get(rowKey({ seq, side: LANE }))?.current;
      if (current?.state !== "scheduled") return current !== null;
      retryAtOnce(ledger, current);
      return false;
    });
    owedRetries.set(ledger, state, left.length > 0 ? left : undefined);
  },
};

/**
 * Of several copies, only those that are scheduled or stuck are retried. A pending retry for each of the others would
 * soon pass `MAX_OWED`.
 */
function worthRetrying(places: Delivery[]): Delivery[] {
  const isCopy = ({ data }: Delivery): boolean => subscriptionOf(data) !== undefined;
  if (places.filter(isCopy).length <= 1) return places;
  const worth = places.filter((it) => !isCopy(it) || it.state === "scheduled" || it.state === "stuck");
  if (worth.length > MOST_RETRIED)
    throw whichCopy(`more than ${formatCount(MOST_RETRIED)} copies wait for a retry, so name one subscription`);
  return worth.length > 0 ? worth : places.slice(0, 1);
}

/** Ends a message's wait for a retry or a delay. If there is none to end, the refusal says what it waits for. */
export async function retryNow(caller: Caller, ref: MessageRef): Promise<"started" | "queued"> {
  const { services, scope, catalog } = caller;
  const places = worthRetrying(await locate(caller, ref));
  const states = await statesBehind(caller, places.flatMap(waitingSighting));
  return services.committer.commit({
    tenantId: scope.tenantId,
    queueId: places[0]?.queueId ?? 0,
    apply(ledger) {
      const rows = places.flatMap((place) => {
        const { message, shadow } = rowsAt(ledger, place);
        return [shadow ?? [], message ?? []].flat();
      });
      const results = rows.map((row) => {
        // Retrying one of a message's rows can change the other.
        const latest = ledger.latest(row);
        return latest && retry(ledger, latest);
      });
      const retried = new Map(
        rows.filter((_, index) => results[index]).map((row) => [`${row.queueId} ${subscriptionOf(row.data)}`, row]),
      );
      for (const row of retried.values()) ledger.record(row, { type: "retryRequested", by: scope.actor.name });
      if (retried.size > 0) return results.includes("started") ? "started" : "queued";
      const [row] = rows;
      if (!row) throw noLongerWaits();
      const { summary } = explainWait(
        ledger.catalog(scope.tenantId),
        ledger.queue(row),
        new Viewer(catalog, scope).delivery(row),
        states,
      );
      throw new Refusal("conflict", `There is nothing to retry now. ${summary}`);
    },
  });
}
