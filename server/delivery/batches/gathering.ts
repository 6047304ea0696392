import type { Engine } from "../../engine/engine.ts";
import { recall } from "../../engine/lanes/recall.ts";
import { Alarm } from "../webhooks/alarm.ts";
import { frameBytes } from "./batch-body.ts";
import type { Destination, Item, Place } from "./item.ts";
import { Linger, TICK_MS } from "./linger.ts";

/** A commit that recalls this many takes a few milliseconds. */
const RECALL_STEP = 250;

export interface GatheringOwner {
  engine: Engine;
  /** Counts the places of all gatherings, which are bounded. */
  places: { used: number; most: number };
  send(to: Destination, items: Item[]): void;
}

/**
 * The next batch for one destination. Its items stay in memory only briefly. For a longer wait, their deliveries are
 * scheduled in the database until the batch is due, where a purge, an expiry or another worker finds them like any
 * other. Only a `Place` for each stays in memory, so that they can be recalled as soon as the batch is full.
 */
export class Gathering {
  #to: Destination;
  readonly #owner: GatheringOwner;
  readonly #ended: () => void;
  readonly #alarm: Alarm;
  readonly #linger = new Linger();
  readonly #places = new Map<string, Place>();
  #items: Item[] = [];
  #itemBytes = 0;
  #placeBytes = 0;
  #dueAt = Number.POSITIVE_INFINITY;
  #timer: NodeJS.Timeout | undefined;
  #soon: NodeJS.Immediate | undefined;
  /**
   * Set from the moment that all the items which wait in the database are recalled, until the wait for them is over.
   */
  #recall: "committing" | "committed" | undefined;

  constructor(owner: GatheringOwner, to: Destination, ended: () => void) {
    this.#owner = owner;
    this.#to = to;
    this.#ended = ended;
    this.#alarm = new Alarm(owner.engine.clock, () => this.#watch());
  }

  add(to: Destination, item: Item): void {
    const now = this.#owner.engine.clock.now();
    const place = this.#places.get(item.id);
    this.#to = to;
    // The item came back early for another reason, such as another of the message's actions. It goes on waiting.
    if (place && !place.recalled && Math.min(item.dueAt, place.until) > now) {
      place.delivery = item.delivery;
      item.settle({ kind: "gathering", place });
      return;
    }
    this.forget(item.id);
    const { max, maxBytes } = to.settings;
    const room = maxBytes - frameBytes(to.format);
    if (this.#itemBytes + item.bytes > room) this.#send();
    if (this.#items.push(item) === 1) this.#linger.beginBatch();
    this.#itemBytes += item.bytes;
    this.#dueAt = Math.min(this.#dueAt, item.dueAt);
    this.#linger.noteItem();
    if (!place && item.dueAt <= now) this.#linger.noteOverdue(item.resumed);
    this.#watch();
    // An overdue item is looked at now. A group's members come one after another, and each would otherwise wait a tick.
    if (item.dueAt <= now) this.#soon ??= setImmediate(() => this.#look());
    if (this.#items.length >= max) this.#send();
    else if (this.#items.length + this.#places.size >= max || this.#itemBytes + this.#placeBytes > room) this.recall();
  }

  forget(id: string): void {
    const place = this.#places.get(id);
    if (!place) return;
    this.#places.delete(id);
    this.#placeBytes -= place.bytes;
    this.#owner.places.used--;
  }

  /** Recalls the waiting items if their rule or subscription has changed, so that the new settings apply to them. */
  review(): void {
    if (this.#to.isOutdated()) this.recall();
  }

  /** Has the lane bring back the items that were set aside. */
  recall(): void {
    if (this.#recall || this.#places.size === 0) return;
    const wanted = [...this.#places];
    for (const [, place] of wanted) place.recalled = true;
    this.#recall = "committing";
    this.#watch();
    // If the commit fails, the deliveries still come back when their scheduled time is reached.
    void this.#commitRecall(wanted)
      .catch(() => undefined)
      .finally(() => {
        this.#recall = "committed";
        this.#linger.noteItem();
      });
  }

  async #commitRecall(wanted: [string, Place][]): Promise<void> {
    for (let from = 0; from < wanted.length; from += RECALL_STEP) {
      const step = wanted.slice(from, from + RECALL_STEP);
      const keys = step.map(([, { delivery }]) => delivery);
      const coming = await this.#owner.engine.committer.commit(recall(keys[0] as Place["delivery"], keys));
      for (const [index, [id]] of step.entries()) if (!coming[index]) this.forget(id);
    }
  }

  /** Starts the ticks at which the batch is looked at. They count as activity for all the items that are in memory. */
  #watch(): void {
    if (this.#timer) return;
    this.#owner.engine.activity.begin();
    this.#timer = setInterval(() => {
      this.#linger.tick();
      this.#look();
    }, TICK_MS);
  }

  /** Once no more items are expected, sends those that are in memory or sets them aside. */
  #look(): void {
    const { engine, places } = this.#owner;
    clearImmediate(this.#soon);
    this.#soon = undefined;
    const due = this.#dueAt <= engine.clock.now();
    const leaving = engine.stopping.aborted || this.#to.isOutdated();
    if (due || leaving) this.recall();
    if (this.#recall === "committing" || (!engine.stopping.aborted && this.#expectsMore(due))) return;
    if (this.#recall) for (const id of this.#places.keys()) this.forget(id);
    this.#recall = undefined;
    if (due || places.used >= places.most) this.#send();
    else this.#setAside(leaving);

    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#alarm.clear();
    if (this.#places.size > 0) this.#alarm.set(this.#dueAt);
    else this.#ended();
    engine.activity.end();
  }

  #expectsMore(due: boolean): boolean {
    const backlog = this.#to.moreComing();
    if (this.#recall && this.#places.size > 0) return this.#linger.awaitsRecalled(backlog);
    return this.#items.length > 0 && this.#linger.awaitsOthers(due, backlog);
  }

  #takeItems(): Item[] {
    const items = this.#items;
    this.#items = [];
    this.#itemBytes = 0;
    return items;
  }

  #send(): void {
    if (this.#items.length > 0) this.#owner.send(this.#to, this.#takeItems());
    this.#dueAt = this.#places.values().reduce((first, { dueAt }) => Math.min(first, dueAt), Number.POSITIVE_INFINITY);
  }

  /**
   * Sends the items to wait in the database. With `leaving` they stay ready, for the next worker or the new settings.
   */
  #setAside(leaving: boolean): void {
    for (const { id, delivery, bytes, dueAt, settle } of this.#takeItems()) {
      const place = { delivery, bytes, dueAt, until: this.#dueAt, recalled: leaving };
      if (!leaving) {
        this.#places.set(id, place);
        this.#placeBytes += bytes;
        this.#owner.places.used++;
      }
      settle({ kind: "gathering", place });
    }
  }
}
