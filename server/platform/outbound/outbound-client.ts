import type { SecureContext } from "node:tls";
import type { Clock } from "../clock.ts";
import type { Config } from "../config.ts";
import { codingsOf, decodeContent } from "../content-coding.ts";
import { OneAtATime } from "../one-at-a-time.ts";
import { Agents } from "./agents.ts";
import { answerOfDemoSite, demoHost } from "./demo-site.ts";
import { EgressProxy } from "./egress-proxy.ts";
import { Exchange, type OutboundResponse, type OutboundResult } from "./exchange.ts";
import { customerGuard, type Guard, noGuard, tenantGuard } from "./guards.ts";
import { type Resolver, systemResolver } from "./open-connection.ts";

/** Whose URL is called, which decides the private networks that are open to it. A tenant comes with its own. */
export type UrlOwner = "operator" | "customer" | { networks: string[] };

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
  owner: UrlOwner;
  /** A client certificate or an authority. Only requests with the same object share connections. */
  tls?: SecureContext;
}

type Settings = Pick<Config, "allowNetworks"> & Partial<Pick<Config, "allowCustomerNetworks" | "proxy" | "keyring">>;

/** The one way out of Signalbox. It keeps connections open, follows no redirect, and refuses internal addresses. */
export class OutboundClient {
  readonly #clock: Clock;
  readonly #settings: Settings;
  readonly #resolve: Resolver;
  readonly #proxy: EgressProxy | undefined;
  /** One set of pools for each list of allowed networks, since an open connection's address is not checked again. */
  readonly #agents = new Map<string, Agents>();
  readonly #demoHost: string | undefined;
  readonly #decoding = new OneAtATime();

  constructor({ clock, config }: { clock: Clock; config: Settings }, resolve: Resolver = systemResolver) {
    this.#clock = clock;
    this.#settings = config;
    this.#resolve = resolve;
    this.#proxy = config.proxy && new EgressProxy(config.proxy);
    this.#demoHost = config.keyring && demoHost(config.keyring.first);
    // These are made now, so that a wrong setting stops the process at its start.
    this.#agentsOf("customer");
    this.#agentsOf({ networks: [] });
  }

  request({
    url,
    method,
    headers,
    body,
    timeoutMs,
    maxResponseBytes,
    owner,
    tls,
  }: OutboundRequest): Promise<OutboundResult> {
    return new Promise((resolve) => {
      const { origin, hostname, pathname, search } = typeof url === "string" ? new URL(url) : url;
      if (owner === "customer" && hostname === this.#demoHost) return resolve(answerOfDemoSite(pathname));
      const exchange = new Exchange(this.#clock, timeoutMs, maxResponseBytes, (result) =>
        resolve(result.kind === "response" ? this.#decoded(result, maxResponseBytes) : result),
      );
      this.#agentsOf(owner)
        .of(tls)
        .dispatch({ origin, path: pathname + search, method, headers, body }, exchange);
    });
  }

  /** Calls that are still under way fail as "reset". */
  async close(): Promise<void> {
    await Promise.all(this.#agents.values().map((agents) => agents.destroy()));
  }

  #agentsOf(owner: UrlOwner): Agents {
    const key = typeof owner === "string" ? owner : owner.networks.join();
    let agents = this.#agents.get(key);
    if (!agents) {
      agents = new Agents({ guard: this.#guardOf(owner), resolve: this.#resolve, proxy: this.#proxy });
      this.#agents.set(key, agents);
    }
    return agents;
  }

  #guardOf(owner: UrlOwner): Guard {
    const { allowNetworks, allowCustomerNetworks = [] } = this.#settings;
    if (owner === "operator") return noGuard;
    if (owner === "customer") return customerGuard(allowCustomerNetworks);
    return tenantGuard([...allowNetworks, ...owner.networks]);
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
