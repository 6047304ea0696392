import { setTimeout as pause } from "node:timers/promises";
import { isOutage } from "../../platform/database.ts";
import { Refusal } from "../../platform/errors.ts";
import type { HandOver } from "../commit/claimant.ts";
import type { Engine } from "../engine.ts";
import { expire } from "../messages/dead-letter.ts";
import type { Delivery } from "../messages/delivery.ts";
import { hasExpired } from "../messages/delivery.ts";
import type { Claim, LaneWorker, Settlement, Supply } from "./claim.ts";
import type { Lane } from "./lane.ts";
import { retryAfterFault, setAside, settleClaim } from "./settle-claim.ts";

export const RETRY_PAUSE_MS = 250;
/** How often a settle is tried while the process is shutting down and the database is away. */
const LAST_TRIES = 20;
/** How often a settle is tried that fails for another reason than an outage. */
const FAULTY_TRIES = 3;

export interface ClaimHost extends Supply {
  engine: Engine;
  lane: Lane;
  worker: LaneWorker;
  interrupted(claim: Claim): boolean;
  shareCall(claim: Claim): void;
  /** Called with the commit of the last settle, before that commit's hand-over. */
  release(claim: Claim): void;
}

/** Whether the error is an outage, which may pass if we wait. */
export function isTransient(error: unknown): boolean {
  return error instanceof Refusal ? error.code === "unavailable" : isOutage(error);
}

export function causeOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).slice(0, 300).toWellFormed().replaceAll("\0", "");
}

/** The first settle of a claim that was taken over records the takeover, since unrecorded calls may have been made. */
function withTakeover(claim: Claim, settlement: Settlement): Settlement {
  const at = claim.takenOverAt;
  if (at === undefined) return settlement;
  return {
    ...settlement,
    apply(ledger, current) {
      ledger.record(current, { type: "takenOver", at });
      settlement.apply(ledger, current);
    },
  };
}

/** Waits out an outage, so that a call that has been made is not made again. */
async function commit(
  host: ClaimHost,
  claim: Claim,
  settlement: Settlement,
  final: boolean,
): Promise<Delivery | undefined> {
  const { engine, lane } = host;
  const settling = { claim, settlement: withTakeover(claim, settlement), final, repeat: false };
  for (let lastTries = LAST_TRIES, faultyTries = FAULTY_TRIES; ; ) {
    try {
      return await engine.committer.commit({
        tenantId: lane.tenantId,
        queueId: lane.id,
        bytes: settlement.bytes,
        weight: settlement.weight,
        // On a serialized queue this commit chooses the next message, which may be one that has just arrived.
        ignoresArrivals: !engine.committer.lastSeen(lane.id)?.serialized,
        apply(ledger) {
          const left = settleClaim(ledger, lane, settling);
          if (final) ledger.afterCommit(() => host.release(claim));
          return left;
        },
      });
    } catch (error) {
      settling.repeat = true;
      if (!isTransient(error)) {
        if (--faultyTries === 0) throw error;
      } else if (engine.stopping.aborted && --lastTries === 0) throw error;
      else await pause(RETRY_PAUSE_MS);
    }
  }
}

async function work(
  host: ClaimHost,
  claim: Claim,
  { watch, now }: Pick<HandOver, "watch" | "now">,
): Promise<Settlement> {
  const { delivery } = claim;
  if (hasExpired(delivery, now)) return { apply: expire };
  try {
    const message = claim.message instanceof Promise ? await claim.message : claim.message;
    if (!message) throw new Error("Its body is no longer stored.");
    const save = async (settlement: Settlement): Promise<Delivery | undefined> => {
      const saved = await commit(host, claim, settlement, false);
      claim.delivery = saved ?? claim.delivery;
      // Other operations in that commit may have changed the row again, so the next settle must read it.
      claim.trusted = false;
      claim.takenOverAt = undefined;
      return saved;
    };
    return await host.worker.process({
      delivery,
      message,
      watch,
      save,
      lane: host,
      interrupted: () => host.interrupted(claim),
      sharesCall: () => host.shareCall(claim),
    });
  } catch (error) {
    // A settlement that changes nothing leaves the delivery ready, so it comes back with the next hand-over.
    if (isTransient(error)) return pause(RETRY_PAUSE_MS, { apply: () => undefined });
    host.engine.log.error({ err: error, lane: host.lane.id }, "processing a message failed");
    return { apply: (ledger, current) => retryAfterFault(ledger, current, causeOf(error)) };
  }
}

/**
 * Does the work on one claim and commits the outcome. If that commit fails, the message is dead-lettered. If that fails
 * too, the lane stops, and is started afresh.
 */
export async function runClaim(host: ClaimHost, claim: Claim, begun: Pick<HandOver, "watch" | "now">): Promise<void> {
  const { engine, lane } = host;
  engine.activity.begin();
  try {
    const settlement = await work(host, claim, begun);
    try {
      await commit(host, claim, settlement, true);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      engine.log.error({ err: error, lane: lane.id }, "settling a message failed, so it is set aside");
      await commit(host, claim, { apply: (ledger, current) => setAside(ledger, current, causeOf(error)) }, true);
    }
  } catch (error) {
    // A refusal here is an outage, which is logged already, or a deleted tenant.
    if (!(error instanceof Refusal)) engine.log.error({ err: error, lane: lane.id }, "a lane's commit failed");
    lane.stop();
    host.release(claim);
  } finally {
    engine.activity.end();
  }
}
