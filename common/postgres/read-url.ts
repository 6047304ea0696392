import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** libpq's connection parameters that Signalbox follows, each with the environment variable that gives its default. */
export const VARIABLES = {
  host: "PGHOST",
  hostaddr: "PGHOSTADDR",
  port: "PGPORT",
  dbname: "PGDATABASE",
  user: "PGUSER",
  password: "PGPASSWORD",
  passfile: "PGPASSFILE",
  service: "PGSERVICE",
  options: "PGOPTIONS",
  application_name: "PGAPPNAME",
  connect_timeout: "PGCONNECT_TIMEOUT",
  target_session_attrs: "PGTARGETSESSIONATTRS",
  load_balance_hosts: "PGLOADBALANCEHOSTS",
  require_auth: "PGREQUIREAUTH",
  channel_binding: "PGCHANNELBINDING",
  gssencmode: "PGGSSENCMODE",
  sslmode: "PGSSLMODE",
  sslnegotiation: "PGSSLNEGOTIATION",
  sslrootcert: "PGSSLROOTCERT",
  sslcrl: "PGSSLCRL",
  sslcert: "PGSSLCERT",
  sslkey: "PGSSLKEY",
  sslcertmode: "PGSSLCERTMODE",
  sslsni: "PGSSLSNI",
  ssl_min_protocol_version: "PGSSLMINPROTOCOLVERSION",
  ssl_max_protocol_version: "PGSSLMAXPROTOCOLVERSION",
} as const;

/** `schema` is Prisma's. The others are libpq's, and have no variable. */
const WITHOUT_VARIABLE = ["schema", "sslpassword", "keepalives", "keepalives_idle"] as const;

/** They tune what Signalbox decides for itself: its pools, its names, its encoding and how it notices a dead link. */
const WITHOUT_EFFECT = [
  ...["fallback_application_name", "client_encoding", "sslcompression", "krbsrvname", "gsslib", "gssdelegation"],
  ...["keepalives_interval", "keepalives_count", "tcp_user_timeout", "max_protocol_version"],
  ...["connection_limit", "pool_timeout", "pgbouncer", "uselibpqcompat"],
];

type Keyword = keyof typeof VARIABLES | (typeof WITHOUT_VARIABLE)[number];
export type UrlParameters = Partial<Record<Keyword, string>>;

const TLS_VERSIONS = ["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"];
const CHOICES: Partial<Record<Keyword, string[]>> = {
  sslmode: ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"],
  sslnegotiation: ["postgres", "direct"],
  sslcertmode: ["disable", "allow"],
  sslsni: ["1"],
  ssl_min_protocol_version: TLS_VERSIONS,
  ssl_max_protocol_version: TLS_VERSIONS,
  channel_binding: ["disable", "prefer", "require"],
  gssencmode: ["disable", "prefer"],
  target_session_attrs: ["any", "read-write", "primary"],
  load_balance_hosts: ["disable", "random"],
};

/** Other spellings of `sslmode`. libpq knows `ssl=true`, and the rest are node-postgres's. */
const SSL_MODES: Record<string, string> = {
  "ssl=true": "require",
  "ssl=1": "require",
  "ssl=no-verify": "require",
  "sslmode=no-verify": "require",
  "ssl=false": "disable",
  "ssl=0": "disable",
};

/** Not the `URL` class, which refuses several hosts or none, ends a password at "#" and reads "+" as a space. */
const URL_PARTS = /^postgres(?:ql)?:\/\/(?:([^:/]*)(?::([^/]*))?@)?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/s;
const HOST_AND_PORT = /^(?:\[(.*)\]|([^:]*))(?::(.*))?$/s;

/** Its cause is the problem alone, for a caller whose URL has another name. */
export function badUrl(problem: string): Error {
  return new Error(`DATABASE_URL cannot be used: ${problem}.`, { cause: problem });
}

function decode(text = ""): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw badUrl('it has a "%" that does not begin an encoded character. Write it as %25');
  }
}

function readPair(pair: string): [string, string] {
  if (SSL_MODES[pair]) return ["sslmode", SSL_MODES[pair]];
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (value === undefined) throw badUrl('one of its parameters has no "="');
  // Programs that encode a URL as a form write "-c name=value" as "-c+name=value". A real plus sign would make no sense
  // there.
  return [decode(name), decode(name === "options" && value.startsWith("-c+") ? value.replaceAll("+", " ") : value)];
}

function parametersIn(url: string): Record<string, string> {
  const parts = URL_PARTS.exec(url);
  if (!parts) throw badUrl("it must begin with postgresql://");
  const [, user, password, servers = "", dbname, query = ""] = parts;
  const addresses = servers.split(",").map((server) => HOST_AND_PORT.exec(server) ?? []);
  const host = addresses.map(([, bracketed, plain]) => bracketed ?? plain).join();
  const port = addresses.map((address) => address[3]).join();
  const given = Object.entries({ user, password, host, port, dbname }).filter(([, value]) => value);
  return Object.fromEntries([
    ...given.map(([name, value]) => [name, decode(value)]),
    ...query.split("&").filter(Boolean).map(readPair),
  ]);
}

function parametersOfService(service: string, env: NodeJS.ProcessEnv): Record<string, string> {
  const files = [
    env.PGSERVICEFILE ?? join(homedir(), ".pg_service.conf"),
    join(env.PGSYSCONFDIR ?? "/etc/postgresql-common", "pg_service.conf"),
  ];
  const section = files
    .filter((file) => existsSync(file))
    .flatMap((file) => readFileSync(file, "utf8").split(/^\s*(?=\[)/m))
    .find((text) => text.startsWith(`[${service}]`));
  if (!section) throw badUrl(`the service "${service}" is not in ${files.join(" or ")}`);
  return Object.fromEntries([...section.matchAll(/^\s*(\w+)=(.*?)\s*$/gm)].map(([, name, value]) => [name, value]));
}

/** What a URL says by libpq's rules: its own parts first, then its service's, then the PG… variables. */
export function readUrl(url: string, env: NodeJS.ProcessEnv = process.env): UrlParameters {
  const own = parametersIn(url);
  const service = own.service ?? env.PGSERVICE;
  const defaults = Object.fromEntries(Object.entries(VARIABLES).map(([name, variable]) => [name, env[variable]]));
  const all = { ...defaults, ...(service && parametersOfService(service, env)), ...own };
  const entries = Object.entries(all).filter(([name, value]) => value && !WITHOUT_EFFECT.includes(name));
  for (const [name, value = ""] of entries) {
    // A mistyped sslmode must not pass for none.
    if (!Object.hasOwn(VARIABLES, name) && !WITHOUT_VARIABLE.some((known) => known === name))
      throw badUrl(`Signalbox does not know the parameter "${name}"`);
    const choices = CHOICES[name as Keyword];
    if (choices && !choices.includes(value)) throw badUrl(`${name} is "${value}", and can be ${choices.join(", ")}`);
    if (["connect_timeout", "keepalives", "keepalives_idle"].includes(name) && !/^-?\d+$/.test(value))
      throw badUrl(`${name} must be a whole number`);
  }
  return Object.fromEntries(entries);
}

/**
 * Splits `options` into the settings that it makes, and the rest, which is meant for a provider's proxy. The settings
 * are made after connecting, because a pooler refuses or drops them at login.
 */
export function splitOptions(options = ""): { settings: Record<string, string>; rest: string } {
  const settings: Record<string, string> = {};
  const rest = options.replaceAll(/(?:-c\s*|--)([\w.-]+)=((?:\\.|\S)*)|(?:\\.|\S)+/g, (word, name, value) => {
    if (!name) return word;
    settings[name.replaceAll("-", "_").toLowerCase()] = value.replaceAll(/\\(.)/g, "$1");
    return "";
  });
  return { settings, rest: rest.trim() };
}
