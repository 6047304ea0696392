import type { Definition } from "../../catalog/kinds.ts";
import { rowsOf, type Statement } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { digestOf } from "../../platform/secrets.ts";
import {
  claimProbe,
  closeBreaker,
  failProbe,
  openBreaker,
  readAllBreakers,
  readBreakers,
} from "./breaker-state.sql.ts";
import type { Attempt } from "./outcome.ts";

type Endpoint = Definition<"endpoint">;

export interface OpenBreaker {
  endpointId: number;
  key: string;
  /** The latest failure, in words. */
  cause: string;
  openedAt: number;
  probeAt: number;
  failedProbes: number;
}

export interface BreakerListener {
  /** What this process knows of the endpoint's breaker has changed. */
  changed(endpointId: number): void;
  /** This process has changed it, and the others should look. */
  announce(endpointId: number): void;
}

const FIRST_PROBE_MS = 1000;
const LONGEST_PROBE_INTERVAL_MS = 60_000;
/** Time for a probe's result to be written, beyond the call's own timeout. */
const PROBE_GRACE_MS = 5000;

/** A breaker is open for one URL, so editing the URL resets it. */
export function breakerKey({ createdVersion, settings }: Endpoint): string {
  return digestOf(`${createdVersion} ${settings.url}`);
}

/** Whether the receiver is down. Any other answer, even a refusal, shows that it is up. */
export function showsOutage({ status }: Attempt): boolean {
  return status === undefined || status >= 500;
}

function causeOf({ status, detail }: Attempt): string {
  return detail ?? `The endpoint answered ${status}.`;
}

/**
 * This process's copy of the open breakers. A lost notice mends itself: a process that missed an opening meets the
 * failures too, and one that missed a closing learns of it when it claims a probe.
 */
export class Breakers {
  readonly #platform: Platform;
  readonly #listener: BreakerListener;
  readonly #open = new Map<number, OpenBreaker>();
  /** The last write that is under way for each endpoint. Until it ends, the row is behind this copy. */
  readonly #writes = new Map<number, Promise<boolean>>();
  #turn: Promise<unknown> = Promise.resolve();

  constructor(platform: Platform, listener: BreakerListener) {
    this.#platform = platform;
    this.#listener = listener;
  }

  async load(): Promise<void> {
    for (const row of await rowsOf<OpenBreaker>(this.#platform.pool, readAllBreakers)) {
      this.#open.set(row.endpointId, row);
    }
  }

  reload(endpointIds: number[]): void {
    void this.#inTurn(() => this.#read(endpointIds));
  }

  find(endpointId: number, key: string): OpenBreaker | undefined {
    const breaker = this.#open.get(endpointId);
    return breaker?.key === key ? breaker : undefined;
  }

  open({ id, tenantId }: Endpoint, key: string, attempt: Attempt): void {
    const [cause, openedAt] = [causeOf(attempt), this.#platform.clock.now()];
    const probeAt = openedAt + FIRST_PROBE_MS;
    this.#open.set(id, { endpointId: id, key, cause, openedAt, probeAt, failedProbes: 0 });
    void this.#write(id, openBreaker, [key, tenantId, cause, openedAt, probeAt]);
  }

  /** Whether this process, of all that ask, may make the probe that is due. */
  claimProbe({ endpointId, key }: OpenBreaker, timeoutMs: number): Promise<boolean> {
    const now = this.#platform.clock.now();
    return this.#write(endpointId, claimProbe, [key, now, now + timeoutMs + PROBE_GRACE_MS]);
  }

  failProbe({ endpointId, key, failedProbes }: OpenBreaker, attempt: Attempt): Promise<boolean> {
    const interval = Math.min(FIRST_PROBE_MS * 2 ** (failedProbes + 1), LONGEST_PROBE_INTERVAL_MS);
    return this.#write(endpointId, failProbe, [key, attempt.at + interval, causeOf(attempt)]);
  }

  close(endpointId: number, key: string): Promise<boolean> {
    return this.#write(endpointId, closeBreaker, [key]);
  }

  #write(endpointId: number, statement: Statement, values: unknown[]): Promise<boolean> {
    const write: Promise<boolean> = this.#inTurn(async () => {
      const rows = await rowsOf(this.#platform.pool, statement, [endpointId, ...values]).finally(() => {
        if (this.#writes.get(endpointId) === write) this.#writes.delete(endpointId);
      });
      if (rows.length > 0 && statement !== claimProbe) this.#listener.announce(endpointId);
      await this.#read([endpointId]);
      return rows.length > 0;
    }).then(Boolean);
    this.#writes.set(endpointId, write);
    return write;
  }

  async #read(endpointIds: number[]): Promise<void> {
    const rows = await rowsOf<OpenBreaker>(this.#platform.pool, readBreakers, [endpointIds]);
    const open = new Map(rows.map((row) => [row.endpointId, row]));
    for (const id of endpointIds.filter((it) => !this.#writes.has(it))) {
      const row = open.get(id);
      if (row) this.#open.set(id, row);
      else this.#open.delete(id);
      this.#listener.changed(id);
    }
  }

  /** One at a time, so that an older read never replaces a newer one. */
  #inTurn<T>(work: () => Promise<T>): Promise<T | undefined> {
    const { activity, log } = this.#platform;
    const done = activity.track(this.#turn.then(work)).catch((error: unknown) => {
      log.warn({ err: error }, "sharing an endpoint's breaker failed");
      return undefined;
    });
    this.#turn = done;
    return done;
  }
}
