import { Destination } from "./destination.ts";
import type { Work } from "./find-work.ts";
import { isBadToken } from "./judge-refusal.ts";
import { Turn, type TurnContext } from "./turn.ts";

/** How many destinations are served at once. Each has up to three batches in memory. */
const TURNS_AT_ONCE = 6;

/** Gives turns to the destinations that have rows, the one that has waited longest first. */
export class Dispatcher {
  readonly #context: TurnContext;
  readonly #fail: (error: unknown) => void;
  readonly #destinations = new Map<string, Destination>();
  readonly #turns = new Map<Destination, Promise<void>>();

  /** `fail` is given an error that must end the relay. */
  constructor(context: TurnContext, fail: (error: unknown) => void) {
    this.#context = context;
    this.#fail = fail;
  }

  add({ firstRows }: Work): void {
    for (const [name, id] of firstRows) {
      const destination = this.#destinations.get(name) ?? new Destination(name, this.#context.log);
      this.#destinations.set(name, destination);
      destination.goBackTo(id);
    }
    this.#startTurns();
  }

  /** Call it once `stopping` has aborted. */
  async finished(): Promise<void> {
    await Promise.all(this.#turns.values());
  }

  #startTurns(): void {
    const now = performance.now();
    for (const destination of this.#destinations.values()) {
      if (this.#turns.size >= TURNS_AT_ONCE || this.#context.stopping.aborted) return;
      if (!this.#turns.has(destination) && destination.restsUntil <= now)
        this.#turns.set(destination, this.#takeTurn(destination));
    }
  }

  async #takeTurn(destination: Destination): Promise<void> {
    try {
      await new Turn(this.#context, destination).run();
    } catch (error) {
      if (isBadToken(error)) this.#fail(error);
      else if (!this.#context.stopping.aborted) destination.rest(destination.backoff.failed((error as Error).message));
    }
    this.#turns.delete(destination);
    this.#destinations.delete(destination.name);
    if (destination.from < Infinity) this.#destinations.set(destination.name, destination);
    else destination.backoff.ended();
    this.#startTurns();
  }
}
