import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { LRUCache } from "lru-cache";
import { Agent } from "undici";
import type { Clock } from "../clock.ts";
import type { Config } from "../config.ts";
import { codingsOf, decodeContent } from "../content-coding.ts";
import { OneAtATime } from "../one-at-a-time.ts";
import { parseNetworks } from "./address-guard.ts";
import { Exchange, type OutboundResponse, type OutboundResult } from "./exchange.ts";
import { guardedConnector, type Resolver } from "./guarded-connector.ts";

export interface OutboundRequest {
  url: string | URL;
  method: string;
  /** A record, or names and values in turn. */
  headers: Record<string, string> | string[];
  body?: Buffer | string;
  /** For the whole call: lookup, connection, request and answer. */
  timeoutMs: number;
  /** Holds for the answer as it is sent, and again once its content coding is undone. */
  maxResponseBytes: number;
}

/** As much as browsers take. With long cookies and policies, a valid answer can pass Node's 16 KiB. */
const MAX_HEADER_BYTES = 256 * 1024;

/** Lookups share a few threads with the whole process, so a burst of connections to one name makes only one. */
const recentLookups = new LRUCache<string, LookupAddress[]>({
  max: 10_000,
  ttl: 1000,
  fetchMethod: (hostname) => lookup(hostname, { all: true }),
});
const systemResolver: Resolver = (hostname) => recentLookups.forceFetch(hostname);

/** The one way out of Signalbox. It keeps connections open, follows no redirect, and refuses internal addresses. */
export class OutboundClient {
  readonly #clock: Clock;
  readonly #agent: Agent;
  readonly #decoding = new OneAtATime();

  constructor(platform: { clock: Clock; config: Pick<Config, "allowNetworks"> }, resolve: Resolver = systemResolver) {
    this.#clock = platform.clock;
    this.#agent = new Agent({
      connect: guardedConnector(parseNetworks(platform.config.allowNetworks), resolve),
      allowH2: false,
      maxHeaderSize: MAX_HEADER_BYTES,
      headersTimeout: 0,
      bodyTimeout: 0,
    });
  }

  request({ url, method, headers, body, timeoutMs, maxResponseBytes }: OutboundRequest): Promise<OutboundResult> {
    return new Promise((resolve) => {
      const { origin, pathname, search } = typeof url === "string" ? new URL(url) : url;
      const exchange = new Exchange(this.#clock, timeoutMs, maxResponseBytes, (result) =>
        resolve(result.kind === "response" ? this.#decoded(result, maxResponseBytes) : result),
      );
      this.#agent.dispatch({ origin, path: pathname + search, method, headers, body }, exchange);
    });
  }

  /** Calls that are still under way fail as "reset". */
  close(): Promise<void> {
    return this.#agent.destroy();
  }

  #decoded(response: OutboundResponse, limit: number): OutboundResponse | Promise<OutboundResponse> {
    const codings = codingsOf(response.headers);
    if (!codings || response.body.length === 0) return response;
    return this.#decoding.run(async () => {
      const { bytes, fault } = await decodeContent(response.body, codings, limit);
      return { ...response, body: bytes, truncated: response.truncated || fault !== undefined };
    });
  }
}
