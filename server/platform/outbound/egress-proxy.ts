import { once } from "node:events";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { isIP, isIPv6, type Socket } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import type { ProxySettings } from "../config.ts";
import { isWithin, type Network, parseNetworks } from "./address-guard.ts";
import { ConnectFailure } from "./transport-failure.ts";

/** The operator's HTTP proxy. Tenants and their customers read these failures, so none says where it is. */
export class EgressProxy {
  /** Whether the proxy is given a host's name and looks it up itself, and not the addresses that we resolved. */
  readonly resolves: boolean;
  readonly #url: URL;
  readonly #login: Record<string, string> = {};
  readonly #bypassed: Network[];

  constructor({ url, resolves, bypass }: ProxySettings) {
    const { origin, username, password } = new URL(url);
    const login = Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString("base64");
    if (username) this.#login["proxy-authorization"] = `Basic ${login}`;
    this.resolves = resolves;
    this.#url = new URL(origin);
    this.#bypassed = parseNetworks(bypass, "SIGNALBOX_PROXY_BYPASS");
  }

  isBypassedFor(address: string): boolean {
    return isWithin(address, this.#bypassed);
  }

  /**
   * A tunnel to the first of these hosts that the proxy reaches. IPv4 comes first, since many proxies have nothing
   * else.
   */
  async connect(hosts: string[], port: number, timeoutMs: number): Promise<Socket> {
    const signal = AbortSignal.timeout(timeoutMs);
    let status = 0;
    for (const host of hosts.toSorted((a, b) => isIP(a) - isIP(b))) {
      const [{ statusCode = 0 }, socket, early] = await this.#ask(
        `${isIPv6(host) ? `[${host}]` : host}:${port}`,
        signal,
      );
      if (statusCode >= 200 && statusCode < 300) {
        // A mail server speaks first, and its greeting can come with the proxy's answer.
        socket.unshift(early);
        return socket.setNoDelay().setKeepAlive(true, 60_000);
      }
      socket.destroy();
      status = statusCode;
      if (status < 500) break;
    }
    throw new ConnectFailure("proxy", `The egress proxy answered ${status}: ${meaningOf(status, port)}.`);
  }

  async #ask(path: string, signal: AbortSignal): Promise<[IncomingMessage, Socket, Buffer]> {
    const request = this.#url.protocol === "https:" ? httpsRequest : httpRequest;
    // Without a `servername`, the proxy's certificate would be checked against the Host header.
    const servername = isIP(this.#url.hostname.replace(/^\[|\]$/g, "")) ? "" : this.#url.hostname;
    const headers = { host: path, connection: "keep-alive", ...this.#login };
    const asking = request(this.#url, { method: "CONNECT", path, headers, servername, agent: false });
    try {
      return (await once(asking.end(), "connect", { signal })) as [IncomingMessage, Socket, Buffer];
    } catch (error) {
      asking.on("error", () => undefined).destroy();
      if (signal.aborted) throw new ConnectFailure("timeout", "The egress proxy did not reach the host in time.");
      const { code } = error as NodeJS.ErrnoException;
      throw new ConnectFailure("proxy", `The egress proxy cannot be reached (${code}). The operator must mend that.`);
    }
  }
}

function meaningOf(status: number, port: number): string {
  if (status >= 500) return "it could not connect to the host";
  if (status === 401 || status === 407) return "it did not accept the login, which the operator must correct";
  return `its rules allow no CONNECT to this host on port ${port}`;
}
