import { setMaxListeners } from "node:events";
import type { Signalbox } from "../../client/index.ts";
import { Backoff, type Log, pause } from "./backoff.ts";
import type { Database } from "./database.ts";
import { Dispatcher } from "./dispatcher.ts";
import { findAllRows, findNewRows } from "./find-work.ts";
import { requireTable } from "./install.ts";
import { isBadToken } from "./judge-refusal.ts";
import { Stamps } from "./stamps.ts";

/** The relay polls, because NOTIFY would make the application's commits take a database-wide lock one after another. */
const POLL_MS = 20;
/** Searching the whole table finds the rows that someone has put right. It gets at most this share of the time. */
const SEARCH_MS = 1000;
const SEARCH_SHARE = 1 / 20;

export interface RelayOptions {
  database: Database;
  client: Signalbox;
  log: Log;
  signal: AbortSignal;
}

/** Returns when the database turns out to be another. Then, as after a failure, all that was learnt of it is dropped. */
async function follow({ database, client, log, signal }: RelayOptions, backoff: Backoff): Promise<void> {
  let latest = await findAllRows(database);
  const { identity } = latest;
  const ending = new AbortController();
  const { signal: stopping } = ending;
  setMaxListeners(0, stopping);
  const failures: unknown[] = [];
  const fail = (error: unknown): void => {
    failures.push(error);
    ending.abort();
  };
  const stamps = new Stamps(database, identity);
  const outage = new Backoff(log, "Signalbox");
  const dispatcher = new Dispatcher(
    { database, client, log, stamps, outage, stopping, snapshot: () => latest.snapshot },
    fail,
  );

  const poll = async (): Promise<void> => {
    while (!stopping.aborted && !signal.aborted && latest.identity === identity) {
      dispatcher.add(latest);
      await pause(POLL_MS, stopping);
      const found = await findNewRows(database, latest);
      backoff.ended();
      latest = found;
    }
    ending.abort();
  };
  const search = async (): Promise<void> => {
    for (let tookMs = 0; ; ) {
      await pause(Math.max(SEARCH_MS, tookMs / SEARCH_SHARE), stopping);
      if (stopping.aborted) return;
      const start = performance.now();
      dispatcher.add(await findAllRows(database));
      tookMs = performance.now() - start;
    }
  };
  await Promise.all([poll().catch(fail), search().catch(fail)]);
  await dispatcher.finished();
  if (failures.length > 0) throw failures.find(isBadToken) ?? failures[0];
}

/** Relays until `signal` aborts. Once it has started, it outlasts outages, and rejects only if its token is refused. */
export async function relay(options: RelayOptions): Promise<void> {
  const { database, client, log, signal } = options;
  await requireTable(database);
  await client.request("GET", "/v1/whoami").catch((error: Error) => {
    if (isBadToken(error)) throw error;
    log(error.message);
  });
  log("Relaying the rows of signalbox_outbox.");
  const backoff = new Backoff(log, "the database");
  while (!signal.aborted) {
    try {
      await follow(options, backoff);
    } catch (error) {
      if (isBadToken(error)) throw error;
      await pause(backoff.failed((error as Error).message), signal);
    }
  }
}
