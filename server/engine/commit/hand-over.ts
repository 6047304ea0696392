import { including, nextTurn, REWOUND, turnOf } from "../messages/cursors.ts";
import type { Delivery } from "../messages/delivery.ts";
import { hasExpired, LANE, placeOf, READERS } from "../messages/delivery.ts";
import type { Message } from "../messages/message.ts";
import { hasLaneDeliveries, newToken } from "../messages/queue-state.ts";
import { watchAt } from "../messages/sides.ts";
import type { Amount, Claimant, HandOver } from "./claimant.ts";
import { keepGroupOrder } from "./group-heads.ts";
import type { Plan } from "./plan.ts";
import type { QueuePlan } from "./queue-plan.ts";
import { takeReady } from "./take-ready.ts";

/** A larger read would hold up the event loop. */
const MOST_READ = 250;

/** Works out what one commit gives to the lane that runs in this process. */
class Offer {
  readonly deliveries = new Map<number, Delivery>();
  readonly restart: boolean;
  readonly #plan: Plan;
  readonly #queue: QueuePlan;
  readonly #lane: Claimant;
  readonly #room: Amount;

  constructor(plan: Plan, queue: QueuePlan, lane: Claimant, room: Amount) {
    this.#plan = plan;
    this.#queue = queue;
    this.#lane = lane;
    this.restart = !queue.laneIsInStep;
    this.#room = { count: room.count + queue.released.size, bytes: room.bytes };
    if (!this.restart) return;
    queue.state.cursors[LANE] = REWOUND;
    this.#room.count += lane.waiting().length;
  }

  make(): void {
    const { state, rows } = this.#queue;
    const [lane, room] = [this.#lane, this.#room];
    if (!hasLaneDeliveries(state)) return;
    const worthwhile = room.bytes > 0 && room.count >= lane.worthReading();
    // A serialized lane may be full of later messages, and still needs the first.
    const lacksFirst = this.#needsHead() && !this.#first();
    if (worthwhile || lacksFirst) {
      const wanted = { count: Math.max(1, Math.min(room.count, MOST_READ)), bytes: room.bytes };
      for (const delivery of takeReady(this.#plan, state, LANE, wanted)) this.#give(delivery);
    }
    const firstUnclaimed = nextTurn(state.cursors[LANE], state.fifo);
    for (const { current } of rows.values()) {
      if (current?.state !== "ready" || current.side !== LANE || room.count <= 0 || room.bytes <= 0) continue;
      if (turnOf(placeOf(current), state.fifo) < firstUnclaimed) this.#give(current);
    }
    const given = [...this.deliveries.values()];
    const allowed = keepGroupOrder(this.#plan, this.#queue, LANE, given);
    if (allowed.length === given.length) return;
    this.deliveries.clear();
    for (const delivery of allowed) this.deliveries.set(delivery.seq, delivery);
  }

  /**
   * On a serialized queue the commit stores which message may begin, so that after a crash only that one is repeated.
   */
  chooseHead(): void {
    const { state } = this.#queue;
    if (this.#needsHead()) state.head = this.#first()?.seq ?? 0;
    const { tenantId, id: queueId, head } = state;
    if (head === 0 || state.headWaits || this.keeps(head)) return;
    const found = this.#plan.find({ tenantId, queueId, seq: head, side: LANE });
    if (found) this.#give(found);
  }

  /** Whether the lane will have this delivery after the commit. */
  keeps(seq: number): boolean {
    if (this.deliveries.has(seq)) return true;
    return !this.#queue.released.has(seq) && (this.restart ? this.#lane.hasBegun(seq) : this.#lane.holds(seq));
  }

  #give(delivery: Delivery): void {
    if (this.keeps(delivery.seq)) return;
    this.deliveries.set(delivery.seq, delivery);
    this.#room.count--;
    this.#room.bytes -= delivery.size;
  }

  #needsHead(): boolean {
    const { state, released } = this.#queue;
    return state.serialized && state.head === 0 && hasLaneDeliveries(state) && this.#lane.running === released.size;
  }

  /** The first of the lane's claims, if no unclaimed delivery can be before it. */
  #first(): Delivery | undefined {
    const { cursors, fifo } = this.#queue.state;
    let first: Delivery | undefined;
    let turn = nextTurn(cursors[LANE], fifo);
    for (const delivery of [...(this.restart ? [] : this.#lane.waiting()), ...this.deliveries.values()]) {
      const own = turnOf(placeOf(delivery), fifo);
      // An expired member of a group keeps its turn, because the next member may be earlier than all the others.
      if (own < turn && (delivery.group || !hasExpired(delivery, this.#plan.now))) [first, turn] = [delivery, own];
    }
    return first;
  }
}

/**
 * Each delivery that the plan leaves ready is handed to the lane that runs in this process, or else the cursors are
 * moved back so that a later read finds it. Gives what the lane is to be told, if it runs here.
 */
export function handOver(plan: Plan, queue: QueuePlan): HandOver | undefined {
  const { state, rows, lane } = queue;
  const room = lane?.room();
  const offer = lane && room && new Offer(plan, queue, lane, room);
  offer?.make();
  for (const { current } of rows.values()) {
    if (current?.state !== "ready" || (current.side === LANE && offer?.keeps(current.seq))) continue;
    state.cursors[current.side] = including(state.cursors[current.side], placeOf(current));
  }
  if (state.ready[LANE] === 0) state.cursors[LANE] = [];
  if (state.ready[READERS] === 0) state.cursors[READERS] = [];
  offer?.chooseHead();
  if (!plan.context.claimants.has(state.id)) return undefined;

  const restart = !queue.laneIsInStep;
  const deliveries = [...(offer?.deliveries.values() ?? [])];
  if (lane && deliveries.length + queue.settling.size > 0) state.claimsToken = newToken();
  const watch = watchAt(plan, { tenantId: state.tenantId, queueId: state.id });
  const { serverStart } = plan.catalog(state.tenantId).tenant;
  const messages = { get: (id: string): Message | undefined => plan.messages.get(id) ?? plan.shared.get(id) };
  return { deliveries, restart, state, watch, now: plan.now, serverStart, messages };
}
