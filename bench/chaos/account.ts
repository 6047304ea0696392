import type { Stream } from "./streams.ts";

/** A message was seen to leave Signalbox, or to be offered. `at` is in epoch milliseconds. */
export type Sighting = { at: number; succeeded: boolean } & (
  | { by: "webhook"; pid: number; attempt: number }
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
  readonly ids: string[] = [];
  /** For a delayed message, the earliest time at which it may be seen. */
  readonly notBefore = new Map<number, number>();
  /** Acknowledged by a primary that was then replaced by a standby which lacked them. */
  readonly lost = new Set<number>();
  /** By number, in order of time. */
  readonly sightings = new Map<number, Sighting[]>();
  /** What readers got behind a peek trigger, which is owed beside its call and not instead of it. */
  readonly readAfterPeek = new Set<number>();
  readonly #taken = new Set<number>();

  constructor(stream: Stream) {
    this.stream = stream;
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
    const { trigger, read } = this.stream;
    if (!trigger && !read) return [];
    const came = (number: number): boolean =>
      this.#taken.has(number) && (trigger?.processing !== "peek" || this.readAfterPeek.has(number));
    return [...this.ids.keys().filter((number) => !came(number) && !this.lost.has(number))];
  }

  *repeats(): Iterable<Repeat> {
    for (const [number, sightings] of this.sightings) {
      let earlier: Sighting | undefined;
      for (const later of sightings) {
        if (earlier) yield { number, earlier, later };
        if (later.succeeded) earlier = later;
      }
    }
  }
}

/** Such as "3–7, 9". */
export function describeNumbers(numbers: number[]): string {
  const starts = numbers.filter((number, index) => numbers[index - 1] !== number - 1);
  const ends = numbers.filter((number, index) => numbers[index + 1] !== number + 1);
  return starts.map((start, index) => (start === ends[index] ? start : `${start}–${ends[index]}`)).join(", ");
}
