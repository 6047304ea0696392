import { type Signalbox, SignalboxError } from "../../client/index.ts";
import type { BatchOutcome } from "../../server/engine/outbox/decide-batch.ts";
import { type Backoff, type Log, pause } from "./backoff.ts";
import type { Database } from "./database.ts";
import type { Destination } from "./destination.ts";
import type { Snapshot } from "./find-work.ts";
import { causeOf, isBadToken, judgeRefusal } from "./judge-refusal.ts";
import { messageOf } from "./message-of.ts";
import { LARGEST_ROW_BYTES, type Row, readRows } from "./read-rows.ts";
import { type Note, RENEW_MS, type Stamp, type Stamps } from "./stamps.ts";

/** After this many batches, other destinations get their turn. */
const BATCHES_IN_A_TURN = 16;
/** How long a destination is left to another relay, or waits for a later snapshot. */
const SHORT_REST_MS = 20;

export interface TurnContext {
  database: Database;
  stamps: Stamps;
  client: Signalbox;
  /** The backoff for when Signalbox cannot be reached at all, whatever the destination. */
  outage: Backoff;
  log: Log;
  stopping: AbortSignal;
  /** The latest one whose new rows the destinations have been told of. */
  snapshot(): Snapshot;
}

interface Batch {
  stamp: Stamp;
  rows: Row[];
  refusal?: SignalboxError;
}

/**
 * Sends some of one destination's rows. A batch is put only once the one before it has been, but meanwhile the next is
 * read and the last is deleted. After any failure the batches that are left are cancelled, and their rows read again.
 */
export class Turn {
  readonly #context: TurnContext;
  readonly #destination: Destination;
  /** Stamped, and not yet deleted. */
  readonly #open = new Set<Batch>();

  constructor(context: TurnContext, destination: Destination) {
    this.#context = context;
    this.#destination = destination;
  }

  async run(): Promise<void> {
    const { stamps } = this.#context;
    const others = await stamps.find(this.#destination.name);
    if (others.some(({ abandoned }) => !abandoned)) return this.#destination.rest(SHORT_REST_MS);
    for (const stamp of others) await this.#close({ stamp, rows: [] });

    const renewal = setInterval(() => {
      for (const { stamp } of this.#open) stamps.renew(stamp).catch(() => undefined);
    }, RENEW_MS);
    try {
      await this.#sendBatches();
    } finally {
      // If Signalbox is out of this relay's reach, another may as well take over.
      clearInterval(renewal);
      for (const { stamp } of this.#open) this.#destination.goBackTo(stamp.row);
      for (const batch of this.#open) await this.#close(batch);
    }
  }

  async #sendBatches(): Promise<void> {
    const destination = this.#destination;
    const { stamps, stopping } = this.#context;
    const hasMore = (): boolean => destination.from < Infinity && destination.restsUntil <= performance.now();
    let putting = Promise.resolve(true);
    let deleting: Promise<unknown> = putting;
    try {
      for (let count = 0; count < BATCHES_IN_A_TURN && hasMore() && !stopping.aborted; count++) {
        const batch = await this.#nextBatch();
        if (!(await putting)) return;
        if (!batch) continue;
        putting = this.#put(batch);
        // A batch that cannot be deleted now stays open, and `#close` tries again.
        const deleted = putting.then(async (put) => {
          if (put) await stamps.deleteRows(batch.stamp).then(() => this.#open.delete(batch));
        });
        const earlier = deleting;
        deleting = deleted.catch(() => undefined);
        await earlier;
      }
    } finally {
      await deleting;
    }
  }

  async #nextBatch(): Promise<Batch | undefined> {
    const destination = this.#destination;
    const { name, from, limit } = destination;
    const { database, stamps } = this.#context;
    const open = [...this.#open];
    const underWay = open.flatMap(({ rows }) => rows.map(({ id }) => id));
    let next = from;
    // If the relay finds new rows while this reading is under way, it lowers this again.
    destination.from = Infinity;
    try {
      const page = await readRows(database, {
        destination: name,
        from,
        limit,
        underWay,
        snapshot: this.#context.snapshot(),
      });
      const { rows } = page;
      // The limit grows here too. Otherwise the rows that are held behind a refused one would be passed one at a time.
      if (rows.length === 0) destination.widen();
      const foreign = rows.find(({ batchNumber }) => batchNumber !== null);
      if (foreign) stamps.include(foreign.batchNumber as number);
      const own = open.map(({ stamp }) => stamp);
      const stamp = rows.length > 0 && !foreign ? await stamps.add(name, rows, own) : undefined;
      const lost = rows.length > 0 && !stamp;
      if (!lost) next = page.next;
      if (lost || (page.cut && !stamp)) destination.rest(SHORT_REST_MS);
      if (!stamp) return undefined;
      const batch = { stamp, rows };
      this.#open.add(batch);
      return batch;
    } finally {
      destination.goBackTo(next);
    }
  }

  /** Gives whether it is known to be put. */
  async #put(batch: Batch): Promise<boolean> {
    const { queue, topic, manager } = batch.rows[0] as Row;
    const target = { name: queue ?? topic, manager: manager ?? undefined, publish: topic !== null };
    try {
      const huge = batch.rows.find(({ bytes }) => bytes > LARGEST_ROW_BYTES);
      if (huge) {
        const detail = `The row has ${huge.bytes} bytes, and a message's body can be at most 4 MiB.`;
        throw new SignalboxError({ code: "too_large", status: 413, detail });
      }
      if ((await this.#ask("put", batch.stamp, { ...target, messages: batch.rows.map(messageOf) })) !== "put")
        return false;
    } catch (error) {
      if (error instanceof SignalboxError) batch.refusal = error;
      return false;
    }
    this.#destination.widen();
    this.#destination.backoff.ended();
    return true;
  }

  /**
   * Even a batch that was refused is cancelled before its rows are freed. A refusal may follow an answer that was lost,
   * and a request that is still on its way could yet succeed.
   */
  async #close(batch: Batch): Promise<void> {
    const { stamps, log } = this.#context;
    const { name } = this.#destination;
    const outcome = await this.#cancel(batch.stamp);
    if (outcome === "put") return stamps.deleteRows(batch.stamp);
    const note = this.#heedRefusal(batch);
    const count = await stamps.remove(batch.stamp, note);
    const rows = count === 1 ? `row ${batch.stamp.row}` : `${count} rows, from ${batch.stamp.row} on,`;
    if (count > 0 && note.error) log(`Set aside ${rows} for ${name}: ${note.error}`);
    if (count > 0 && outcome === "superseded") {
      stamps.useNewStreams();
      log(`The database seems to be restored or copied. Sending ${rows} for ${name}, which may have been put before.`);
    }
  }

  #heedRefusal({ refusal, rows }: Batch): Note {
    if (!refusal) return {};
    const destination = this.#destination;
    const cause = causeOf(refusal);
    switch (judgeRefusal(refusal, rows.length)) {
      case "setAside":
        return { error: cause };
      case "split":
        destination.limit = Math.ceil(rows.length / 2);
        return {};
      case "wait":
        destination.rest(destination.backoff.failed(cause));
        return { waitingFor: cause };
    }
  }

  /** Outlasts an outage. It gives up only when the relay is stopping, or its token is no longer valid. */
  async #cancel(stamp: Stamp): Promise<BatchOutcome> {
    const { outage, stopping } = this.#context;
    for (;;) {
      try {
        return await this.#ask("cancel", stamp);
      } catch (error) {
        if (stopping.aborted || isBadToken(error)) throw error;
        await pause(outage.failed((error as Error).message), stopping);
      }
    }
  }

  async #ask(verb: "put" | "cancel", { stream, number, batchId }: Stamp, more?: object): Promise<BatchOutcome> {
    const { client, outage } = this.#context;
    const body = { stream, number, batchId, ...more };
    const { outcome } = await client.request<{ outcome: BatchOutcome }>("POST", `/v1/outbox/${verb}`, body);
    outage.ended();
    return outcome;
  }
}
