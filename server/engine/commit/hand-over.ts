import { watchOf } from "../../catalog/watch.ts";
import { type Delivery, LANE, READERS, State } from "../messages/delivery.ts";
import type { Claimant } from "./hooks.ts";
import { type Ledger, type Page, rowKey } from "./ledger.ts";
import { lowered } from "./take-ready.ts";

const NO_ROOM = { count: 0, bytes: 0 };

function chooseHead(ledger: Ledger, { state }: Page, lane: Claimant, handed: Delivery[]): void {
  const queue = ledger.catalog(state.tenantId).byId("queue", state.id);
  if (!queue || state.takenUpTo !== null || !watchOf(ledger.catalog(state.tenantId), queue).serialized) return;
  let first = lane.firstWaiting();
  for (const other of handed) if (!first || (other.place as number) < (first.place as number)) first = other;
  if (first && (first.place as number) < (state.floors[LANE][0] ?? Number.POSITIVE_INFINITY)) state.head = first.seq;
}

/**
 * Every delivery that the plan leaves ready is either handed to the lane that runs in this process, or put within
 * reach of a later claim by lowering the floors. Returns what is handed.
 */
export function handOver(ledger: Ledger, page: Page, claimant: Claimant | undefined): Delivery[] {
  const { state, rows, claimed, settling } = page;
  const { floors } = state;
  const lane = claimant?.epoch === state.epoch ? claimant : undefined;
  const handed = claimed.filter((delivery) => !rows.has(rowKey(delivery)));
  let { count, bytes } = lane && state.takenUpTo === null ? lane.room() : NO_ROOM;
  count += (lane ? (settling?.size ?? 0) : 0) - handed.length;

  for (const { current } of rows.values()) {
    if (current?.state !== State.ready) continue;
    const place = current.place as number;
    const aheadOfUnclaimed = place < (floors[LANE][0] ?? Number.POSITIVE_INFINITY);
    if (current.side === LANE && aheadOfUnclaimed && count > 0 && bytes > 0) {
      handed.push(current);
      count--;
      bytes -= current.size;
    } else floors[current.side] = lowered(floors[current.side], place);
  }
  if (state.ready[LANE] === 0) floors[LANE] = [];
  if (state.ready[READERS] === 0) floors[READERS] = [];
  if (lane && state.head === 0 && !lane.mayLackClaims()) chooseHead(ledger, page, lane, handed);
  return handed;
}
