import type { Definition } from "../../catalog/kinds.ts";
import { rowsOf, type Statement } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { digestOf } from "../../platform/secrets.ts";
import {
  claimProbe,
  closeBreaker,
  failProbe,
  openBreaker,
  putOffProbe,
  readAllBreakers,
  readBreakers,
} from "./breaker-state.sql.ts";
import { requestedWaitMs } from "./outage.ts";
import type { CallResult } from "./outcome.ts";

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
  /** This process has changed the breaker, so the other processes should read it again. */
  announce(endpointId: number): void;
}

const FIRST_PROBE_MS = 1000;
const LONGEST_PROBE_INTERVAL_MS = 60_000;
/** Time for a probe's result to be written, beyond the call's own timeout. */
const PROBE_GRACE_MS = 5000;

/** The key depends on the endpoint's URL, so editing the URL resets the breaker. */
export function breakerKey({ createdVersion, settings }: Endpoint): string {
  return digestOf(`${createdVersion} ${settings.url}`);
}

/** Whether two revisions of an endpoint have the same key. */
export function sharesBreaker(a: Endpoint, b: Endpoint): boolean {
  return a.createdVersion === b.createdVersion && a.settings.url === b.settings.url;
}

function causeOf(result: CallResult): string {
  const { status, detail } = result.attempt;
  const waitMs = requestedWaitMs(result);
  const asked = waitMs ? `, and asked for no calls for ${Math.ceil(waitMs / 1000)} s` : "";
  return detail ?? `The endpoint answered ${status}${asked}.`;
}

/**
 * This process's copy of the open breakers. A lost notice does no lasting harm: a process that missed an opening soon
 * meets the failures itself, and one that missed a closing finds out when it tries to claim a probe.
 */
export class Breakers {
  readonly #platform: Platform;
  readonly #listener: BreakerListener;
  readonly #open = new Map<number, OpenBreaker>();
  /**
   * The last write under way for each endpoint. Until it ends, the database is behind this copy, and must not replace
   * it.
   */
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

  find(endpoint: Endpoint): OpenBreaker | undefined {
    const breaker = this.#open.get(endpoint.id);
    return breaker && breaker.key === breakerKey(endpoint) ? breaker : undefined;
  }

  /** Opens the breaker. If the receiver has asked for a wait, no probe comes sooner, even if it was open already. */
  open(endpoint: Endpoint, result: CallResult): void {
    const [{ id, tenantId }, key] = [endpoint, breakerKey(endpoint)];
    const [cause, now] = [causeOf(result), this.#platform.clock.now()];
    const waitMs = requestedWaitMs(result) ?? 0;
    const probeAt = now + Math.max(FIRST_PROBE_MS, waitMs);
    const known = this.find(endpoint);
    // Calls that were under way together all ask for much the same wait, so only the first of them is written.
    if (known && probeAt <= known.probeAt + FIRST_PROBE_MS) return;
    this.#open.set(id, { endpointId: id, key, openedAt: now, failedProbes: 0, ...known, cause, probeAt });
    if (!known) void this.#write(id, openBreaker, [key, tenantId, cause, now, probeAt]);
    if (waitMs > 0) void this.#write(id, putOffProbe, [key, probeAt, cause]);
  }

  /** Whether this process, of all that ask, may make the probe that is due. */
  claimProbe({ endpointId, key }: OpenBreaker, timeoutMs: number): Promise<boolean> {
    const now = this.#platform.clock.now();
    return this.#write(endpointId, claimProbe, [key, now, now + timeoutMs + PROBE_GRACE_MS]);
  }

  failProbe({ endpointId, key, failedProbes }: OpenBreaker, result: CallResult): Promise<boolean> {
    const { at, ms } = result.attempt;
    const interval = Math.min(FIRST_PROBE_MS * 2 ** (failedProbes + 1), LONGEST_PROBE_INTERVAL_MS);
    const waitMs = requestedWaitMs(result);
    const probeAt = waitMs ? at + ms + Math.max(FIRST_PROBE_MS, waitMs) : at + interval;
    return this.#write(endpointId, failProbe, [key, probeAt, causeOf(result)]);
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

  /** Reads and writes run one at a time, so that an older read never replaces a newer one. */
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
