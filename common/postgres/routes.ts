import { existsSync } from "node:fs";
import { isIP } from "node:net";
import { userInfo } from "node:os";
import type pg from "pg";
import { passwordFromFile } from "./password-file.ts";
import { badUrl, type UrlParameters } from "./read-url.ts";
import { tlsChoices } from "./tls-options.ts";

const DEFAULT_PORT = "5432";

/** A host of the URL, and the ways to log in there, in the order to try them. */
export interface Route {
  host: string;
  hostaddr: string | undefined;
  port: string;
  attempts: pg.ClientConfig[];
}

/** Linux distributions build libpq with the first, and everyone else with the second. */
function usualSocketDirectory(): string {
  return existsSync("/var/run/postgresql") ? "/var/run/postgresql" : "/tmp";
}

function routeTo(parameters: UrlParameters, host: string, hostaddr: string | undefined, port: string): Route {
  // The text is not quoted: it may be the start of a password with a "/" that should have been written as %2F.
  if (!/^\d+$/.test(port) || Number(port) > 65_535) throw badUrl("its port is not a number up to 65535");
  const user = parameters.user ?? userInfo().username;
  const database = parameters.dbname ?? user;
  const address = hostaddr ?? host;
  const password = (): string => {
    const known = host === usualSocketDirectory() ? "localhost" : host;
    const found = parameters.password ?? passwordFromFile([known, port, database, user], parameters.passfile);
    if (!found) throw new Error("it asks for a password, and none is given");
    return found;
  };
  const attempts = (address.startsWith("/") ? [false as const] : tlsChoices(parameters, host)).map(
    (tls): pg.ClientConfig => ({
      host: address,
      port: Number(port),
      user,
      database,
      password,
      ssl: tls && { ...tls, servername: isIP(host) ? undefined : host },
      sslnegotiation: tls && parameters.sslnegotiation === "direct" ? "direct" : "postgres",
      enableChannelBinding: tls && parameters.channel_binding !== "disable",
      keepAlive: parameters.keepalives !== "0",
      keepAliveInitialDelayMillis: Number(parameters.keepalives_idle ?? 10) * 1000,
    }),
  );
  return { host, hostaddr, port, attempts };
}

/** The URL's hosts, in the order to try them. */
export function routesOf(parameters: UrlParameters): Route[] {
  const [hosts = [], addresses = [], ports = []] = [parameters.host, parameters.hostaddr, parameters.port].map((list) =>
    list?.split(","),
  );
  const count = Math.max(1, hosts.length, addresses.length);
  if (![hosts, addresses, ports.length > 1 ? ports : []].every(({ length }) => length === 0 || length === count))
    throw badUrl("its lists of hosts, addresses and ports differ in length");
  const routes = Array.from({ length: count }, (_, index) => {
    const hostaddr = addresses[index] || undefined;
    const port = ports[ports.length > 1 ? index : 0] || DEFAULT_PORT;
    return routeTo(parameters, hosts[index] || hostaddr || usualSocketDirectory(), hostaddr, port);
  });
  if (parameters.load_balance_hosts !== "random") return routes;
  const first = Math.floor(Math.random() * count);
  return [...routes.slice(first), ...routes.slice(0, first)];
}
