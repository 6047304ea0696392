import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import type { SecureContext } from "node:tls";
import { LRUCache } from "lru-cache";
import type { Clock } from "../clock.ts";
import type { Config } from "../config.ts";
import { codingsOf, decodeContent } from "../content-coding.ts";
import { OneAtATime } from "../one-at-a-time.ts";
import { Agents } from "./agents.ts";
import { answerOfDemoSite, demoHost } from "./demo-site.ts";
import { Exchange, type OutboundResponse, type OutboundResult } from "./exchange.ts";
import { customerGuard, type Resolver, tenantGuard } from "./guarded-connector.ts";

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
  /** The URL is that of a tenant's customer, and the networks that are open to tenants are not open to it. */
  forCustomer?: boolean;
  /** A client certificate or an authority. Only requests with the same object share connections. */
  tls?: SecureContext;
}

/** Lookups share a few threads with the whole process, so a burst of connections to one name makes only one. */
const recentLookups = new LRUCache<string, LookupAddress[]>({
  max: 10_000,
  ttl: 1000,
  fetchMethod: (hostname) => lookup(hostname, { all: true }),
});
const systemResolver: Resolver = (hostname) => recentLookups.forceFetch(hostname);

type Networks = Pick<Config, "allowNetworks"> & Partial<Pick<Config, "allowCustomerNetworks" | "secret">>;

/** The one way out of Signalbox. It keeps connections open, follows no redirect, and refuses internal addresses. */
export class OutboundClient {
  readonly #clock: Clock;
  /** Apart, since a connection that is open is not checked again. */
  readonly #agents: { tenants: Agents; customers: Agents };
  readonly #demoHost: string | undefined;
  readonly #decoding = new OneAtATime();

  constructor({ clock, config }: { clock: Clock; config: Networks }, resolve: Resolver = systemResolver) {
    this.#clock = clock;
    this.#demoHost = config.secret && demoHost(config.secret);
    this.#agents = {
      tenants: new Agents(tenantGuard(config.allowNetworks), resolve),
      customers: new Agents(customerGuard(config.allowCustomerNetworks ?? []), resolve),
    };
  }

  request({
    url,
    method,
    headers,
    body,
    timeoutMs,
    maxResponseBytes,
    forCustomer,
    tls,
  }: OutboundRequest): Promise<OutboundResult> {
    return new Promise((resolve) => {
      const { origin, hostname, pathname, search } = typeof url === "string" ? new URL(url) : url;
      if (forCustomer && hostname === this.#demoHost) return resolve(answerOfDemoSite(pathname));
      const exchange = new Exchange(this.#clock, timeoutMs, maxResponseBytes, (result) =>
        resolve(result.kind === "response" ? this.#decoded(result, maxResponseBytes) : result),
      );
      const agents = forCustomer ? this.#agents.customers : this.#agents.tenants;
      agents.of(tls).dispatch({ origin, path: pathname + search, method, headers, body }, exchange);
    });
  }

  /** Calls that are still under way fail as "reset". */
  async close(): Promise<void> {
    await Promise.all(Object.values(this.#agents).map((agents) => agents.destroy()));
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
