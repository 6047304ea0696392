import { ItemStore } from "./item-store.ts";
import type { Stream } from "./stream.ts";

/** A message was seen to leave Signalbox, or to be offered. `at` is in epoch milliseconds. */
export type Sighting = { at: number; succeeded: boolean } & (
  | { by: "webhook"; pid: number; attempt: number; batch?: string }
  | { by: "reader" | "program" | "dead letter" }
);

/** A message that had been taken with success was seen again. */
export interface Repeat {
  number: number;
  earlier: Sighting;
  later: Sighting;
}

/** What the producers, the receiver, the readers and the programs saw of one stream. Signalbox has no part in it. */
export class Account {
  readonly stream: Stream;
  /** Of the acknowledged messages, which are numbered from 0 and put in that order. */
  readonly ids: string[];
  /** For a delayed message, the earliest time at which it may be seen. */
  readonly notBefore = new Map<number, number>();
  /** Acknowledged by a primary that was then replaced by a standby which lacked them. */
  readonly lost: Set<number>;
  /** By number, in order of time. */
  readonly sightings = new Map<number, Sighting[]>();
  /** What readers got behind a peek trigger, which is owed beside its call and not instead of it. */
  readonly readAfterPeek = new Set<number>();
  /** Of a stream that goes in batches. */
  readonly items = new ItemStore();
  /** Of a topic: an account for each subscription, which shares this one's `ids` and `lost`. */
  readonly subscribers: Account[];
  readonly #taken = new Set<number>();
  readonly #owed: number[] = [];
  #judged = 0;

  constructor(stream: Stream, topic?: Account) {
    this.stream = stream;
    this.ids = topic?.ids ?? [];
    this.lost = topic?.lost ?? new Set();
    this.subscribers = stream.subscribers?.map((subscriber) => new Account(subscriber, this)) ?? [];
  }

  /** The numbers of the acknowledged messages that are meant for it. */
  get owed(): readonly number[] {
    const { wants = () => true, transient } = this.stream.subscription ?? {};
    for (; this.#judged < this.ids.length; this.#judged++)
      if (!transient && wants(this.#judged)) this.#owed.push(this.#judged);
    return this.#owed;
  }

  get acknowledged(): number {
    return this.ids.length;
  }

  get taken(): number {
    return this.#taken.size;
  }

  note(number: number, sighting: Sighting): void {
    if (sighting.by === "reader" && this.stream.trigger?.processing === "peek") {
      this.readAfterPeek.add(number);
      return;
    }
    const sightings = [...(this.sightings.get(number) ?? []), sighting];
    this.sightings.set(
      number,
      sightings.sort((a, b) => a.at - b.at),
    );
    if (sighting.succeeded) this.#taken.add(number);
  }

  /** The acknowledged messages that have not come out, though no failover lost them. */
  missing(): number[] {
    const { trigger, read, subscription } = this.stream;
    if (!trigger && !read && !subscription) return [];
    const came = (number: number): boolean =>
      this.#taken.has(number) && (trigger?.processing !== "peek" || this.readAfterPeek.has(number));
    return this.owed.filter((number) => !came(number) && !this.lost.has(number));
  }

  /** The messages that a subscription got, though they were not meant for it. */
  misdirected(): number[] {
    return [...this.sightings.keys().filter((number) => this.stream.subscription?.wants(number) === false)];
  }

  *repeats(): Iterable<Repeat> {
    // Each time that it is made, it is another subscription.
    if (this.stream.subscription?.transient) return;
    for (const [number, sightings] of this.sightings) {
      let earlier: Sighting | undefined;
      for (const later of sightings) {
        if (earlier) yield { number, earlier, later };
        if (later.succeeded) earlier = later;
      }
    }
  }
}

export function withSubscribers(accounts: Account[]): Account[] {
  return accounts.flatMap((account) => [account, ...account.subscribers]);
}

/** Such as "3–7, 9". */
export function describeNumbers(numbers: number[]): string {
  const starts = numbers.filter((number, index) => numbers[index - 1] !== number - 1);
  const ends = numbers.filter((number, index) => numbers[index + 1] !== number + 1);
  return starts.map((start, index) => (start === ends[index] ? start : `${start}–${ends[index]}`)).join(", ");
}
