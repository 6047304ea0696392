import type { Engine } from "../../engine/engine.ts";
import { frameBytes } from "./batch-body.ts";
import type { BatchHost } from "./call-batch.ts";
import { Gathering, type GatheringOwner } from "./gathering.ts";
import type { Destination, Item, ItemOutcome } from "./item.ts";
import { sendBatch, type Trials } from "./send-batch.ts";

/**
 * While this many messages wait in the database for their batches, further batches are sent without waiting. Each such
 * message has a `Place` in memory, of up to 2 KB.
 */
const MOST_PLACES = 50_000;

/** Gathers this process's batches, and sends them. */
export class Batcher implements GatheringOwner {
  readonly engine: Engine & BatchHost;
  readonly places = { used: 0, most: MOST_PLACES };
  /** By tenant, and then by key. */
  readonly #gatherings = new Map<number, Map<string, Gathering>>();
  readonly #trials: Trials = new Map();

  constructor(engine: Engine & BatchHost) {
    this.engine = engine;
    engine.notices.on("settings", (tenantIds) => {
      for (const id of tenantIds) if (this.#gatherings.has(id)) void engine.activity.track(this.#review(id));
    });
    // At shutdown the messages that wait for a batch are made ready, so that the next worker sees them and sends on
    // time.
    engine.stopping.addEventListener("abort", () => {
      for (const own of this.#gatherings.values()) for (const gathering of own.values()) gathering.recall();
    });
  }

  /** Items with the same `key` share calls. With `byItself`, the item is sent at once as a batch of one. */
  join(key: string, to: Destination, given: Omit<Item, "settle" | "reject">, byItself: boolean): Promise<ItemOutcome> {
    const { activity } = this.engine;
    return new Promise((resolve, reject) => {
      let waits = true;
      // The batch counts as activity in place of its items, because time spent waiting for an endpoint must not count.
      const end = <Value>(finish: (value: Value) => void, value: Value): void => {
        if (waits) activity.begin();
        waits = false;
        finish(value);
      };
      const item: Item = Object.assign(given, {
        settle: (outcome: ItemOutcome) => end(resolve, outcome),
        reject: (error: unknown) => end(reject, error),
      });
      const { tenantId } = to.endpoint;
      if (byItself || item.bytes + frameBytes(to.format) > to.settings.maxBytes) {
        this.#gatherings.get(tenantId)?.get(key)?.forget(item.id);
        this.send(to, [item]);
      } else this.#gatheringOf(tenantId, key, to).add(to, item);
      activity.end();
    });
  }

  send(to: Destination, items: Item[]): void {
    const sending = sendBatch(this.engine, to, items, this.#trials).catch((error: unknown) => {
      for (const item of items) item.reject(error);
    });
    void this.engine.activity.track(sending);
  }

  #gatheringOf(tenantId: number, key: string, to: Destination): Gathering {
    const own = this.#gatherings.get(tenantId) ?? new Map<string, Gathering>();
    let gathering = own.get(key);
    if (!gathering) {
      gathering = new Gathering(this, to, () => {
        own.delete(key);
        if (own.size === 0) this.#gatherings.delete(tenantId);
      });
      this.#gatherings.set(tenantId, own.set(key, gathering));
    }
    return gathering;
  }

  async #review(tenantId: number): Promise<void> {
    // If the settings cannot be read now, the change takes effect when each batch is due.
    await this.engine.catalogs.fresh(tenantId).catch(() => undefined);
    for (const gathering of this.#gatherings.get(tenantId)?.values() ?? []) gathering.review();
  }
}
