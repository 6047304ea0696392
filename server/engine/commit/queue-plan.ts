import { type Backlog, tally, tallyBacklog } from "../messages/counts.ts";
import type { Delivery } from "../messages/delivery.ts";
import { dueAtOf, LANE, mayBeClaimed, READERS } from "../messages/delivery.ts";
import type { WritableState } from "../messages/queue-state.ts";
import { copyOf, isSameState, newToken, nextDueAt, stateFrom } from "../messages/queue-state.ts";
import type { Claimant } from "./claimant.ts";
import type { Row, StateKey } from "./ledger.ts";
import { rowKey } from "./ledger.ts";
import type { StoredState } from "./stored-state.ts";

/** All that a plan does to one queue. */
export class QueuePlan {
  readonly stored: StoredState | undefined;
  readonly state: WritableState;
  /** By `rowKey`. */
  readonly rows = new Map<number, Row>();
  /** On a topic: by how much the plan changes each subscription's backlog. */
  readonly backlogs = new Map<number, Backlog>();
  /** The sequence numbers of the deliveries that their own lane changes in this plan. Those are no outside changes. */
  readonly settling = new Set<number>();
  /** Those of `settling` whose claims the lane gives up. */
  readonly released = new Set<number>();
  /**
   * For each side: how many ready deliveries were asked for, the rows that were read, and the index of the next to
   * give.
   */
  readonly supplies: { asked: number; next: number; rows: (Delivery & { limit: number })[] | undefined }[] = [];
  /** What the plan knows of the queue's arrival rows. The write checks a guess that there are none. */
  arrivals: "ignored" | "guessedNone" | "read" = "ignored";
  /** The transactions whose arrival rows the plan has taken in. */
  readonly arrivalsTaken: number[] = [];
  /** How many changes the plan has made to this queue's deliveries. */
  replacements = 0;
  readonly #claimant: Claimant | undefined;

  constructor({ tenantId, id }: StateKey, stored: StoredState | undefined, claimant: Claimant | undefined) {
    this.stored = stored;
    this.state = copyOf(stored?.state ?? stateFrom(tenantId, id, 0, {}));
    this.#claimant = claimant;
  }

  /** The queue's lane, if it runs in this process. */
  get lane(): Claimant | undefined {
    return this.#claimant?.epoch === this.state.epoch ? this.#claimant : undefined;
  }

  /** Whether the lane runs here, and knows exactly what it has claimed. */
  get laneIsInStep(): boolean {
    return this.lane?.token === this.state.claimsToken;
  }

  get changed(): boolean {
    const { stored, state } = this;
    if (this.rows.size > 0 || this.arrivalsTaken.length > 0) return true;
    return stored?.dueAt !== nextDueAt(state) || !isSameState(stored.state, state);
  }

  /** Every change to a delivery comes through here, which keeps the state's counts, timer and head in step. */
  replace(before: Delivery | null, after: Delivery | null): void {
    const { state } = this;
    const key = (before ?? after) as Delivery;
    const row = this.rows.get(rowKey(key));
    this.replacements++;
    if (before) {
      tally(state, before, -1);
      tallyBacklog(this.backlogs, before, -1);
      if (!row && !this.settling.has(key.seq) && this.#mayBeInUse(before)) this.noteOutsideChange();
    }
    if (after) {
      tally(state, after, 1);
      tallyBacklog(this.backlogs, after, 1);
      const dueAt = dueAtOf(after);
      if (dueAt !== null && dueAt < (state.deliveriesDueAt ?? Number.POSITIVE_INFINITY)) state.deliveriesDueAt = dueAt;
    }
    if (key.side === LANE && key.seq === state.head) {
      if (!after || after.state === "stuck") state.head = 0;
      state.headWaits = state.head !== 0 && after?.state !== "ready";
    }
    if (row) row.current = after;
    else this.rows.set(rowKey(key), { stored: before, current: after });
  }

  /**
   * Notes a change that the lane did not make. It then makes no further call for its claims, and reads the queue again.
   */
  noteOutsideChange(): void {
    this.state.outsideChanges++;
    this.state.claimsToken = newToken();
  }

  #mayBeInUse(delivery: Delivery): boolean {
    if (delivery.side === READERS) return delivery.data.transfer !== undefined;
    return this.laneIsInStep ? this.lane?.holds(delivery.seq) === true : mayBeClaimed(delivery);
  }
}
