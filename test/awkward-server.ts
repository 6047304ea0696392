import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, chown, mkdtempDisposable, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { generate } from "selfsigned";
import { provideProgram } from "../bin/tasks/provide-program.js";
import { provideCluster, type Settings } from "../cli/private-postgres/cluster.ts";
import { startPrivatePostgres } from "../cli/private-postgres/start-private-postgres.ts";
import { freePort } from "./free-port.ts";
import { createEmptyDatabase, execute } from "./test-database.ts";

const PASSWORD = "p@ss/w+rd #1";
export const LOGIN = `app:${encodeURIComponent(PASSWORD)}`;

const CREATE_ROLES = `
  create role app login password '${PASSWORD}';
  create role plain_only login password '${PASSWORD}';
  create role by_certificate login;
  alter role app set search_path = "Signal box", public;
  alter role app set timezone = 'Asia/Kathmandu';
  alter role app set datestyle = 'German, DMY';
  alter role app set intervalstyle = sql_standard;
  alter role app set synchronous_commit = off;
  alter role app set default_transaction_isolation = serializable;
  alter role app set bytea_output = escape;
  alter role app set extra_float_digits = -3`;

const ACCESS = `
  local all all trust
  hostssl all app 127.0.0.1/32 scram-sha-256
  hostssl all by_certificate 127.0.0.1/32 cert
  hostnossl all plain_only 127.0.0.1/32 scram-sha-256`;

/** Another program's tables, with names that Signalbox uses too. The role may change them, so that harm would show. */
const CREATE_NEIGHBOURS = `
  create schema "Signal box" authorization app;
  create table public.message as select 1 as tenant_id, 'theirs' as body;
  create table public._prisma_migrations as select 'theirs' as migration_name, now() as finished_at;
  create schema pgboss;
  create table pgboss.version as select 1 as version;
  grant usage on schema pgboss to app;
  grant all on all tables in schema public, pgboss to app`;

/** A private authority, the server's certificate for the name localhost, a client's, and an authority of strangers. */
async function certificates(): Promise<Record<string, string>> {
  const issue = (value: string, options: Parameters<typeof generate>[1]) =>
    generate([{ name: "commonName", value }], { keyType: "ec", algorithm: "sha256", ...options });
  const authority = (name: string) => issue(name, { extensions: [{ name: "basicConstraints", cA: true }] });
  const [own, other] = await Promise.all([authority("Our authority"), authority("Another authority")]);
  const ca = { key: own.private, cert: own.cert };
  const named = (name: string) =>
    issue(name, { ca, extensions: [{ name: "subjectAltName", altNames: [{ type: 2, value: name }] }] });
  const [server, client] = await Promise.all([named("localhost"), named("by_certificate")]);
  return {
    "authority.crt": own.cert,
    "other.crt": other.cert,
    "server.crt": server.cert,
    "server.key": server.private,
    "client.crt": client.cert,
    "client.key": client.private,
  };
}

/**
 * PostgreSQL as a company might provide it: not on UTC, with other defaults too, for an ordinary role that owns one
 * schema beside other tables, over TLS with a private authority, and behind PgBouncer in session mode.
 */
export async function startAwkwardServer(settings: Settings = {}) {
  await using started = new AsyncDisposableStack();
  const { path: folder } = started.use(await mkdtempDisposable(join(tmpdir(), "signalbox-test-")));
  const file = (name: string) => join(folder, name);
  const [port, files, pgbouncer] = await Promise.all([
    freePort(),
    certificates(),
    provideProgram("/usr/sbin/pgbouncer", "pgbouncer"),
  ]);
  const { cluster } = await provideCluster(file("data"));
  // Neither program runs as root, so their files belong to whoever the cluster does.
  const { uid, gid } = await stat(cluster);
  const write = async (name: string, text: string) => {
    await writeFile(file(name), text, { mode: 0o600 });
    await chown(file(name), uid, gid);
  };
  await chmod(folder, 0o711);
  for (const [name, text] of Object.entries({ ...files, access: ACCESS, users: `"app" "${PASSWORD}"\n` }))
    await write(name, text);

  const postgres = await startPrivatePostgres({
    dataDirectory: file("data"),
    settings: {
      ...settings,
      listen_addresses: "127.0.0.1",
      port,
      hba_file: file("access"),
      ssl: "on",
      ssl_ca_file: file("authority.crt"),
      ssl_cert_file: file("server.crt"),
      ssl_key_file: file("server.key"),
    },
  });
  started.defer(postgres.stop);
  await execute(postgres.url, CREATE_ROLES);

  async function startPooler(mode: string, extra = "") {
    const listenPort = await freePort();
    const lines = `[databases]
      * = host=127.0.0.1 port=${port}
      [pgbouncer]
      listen_addr = 127.0.0.1
      listen_port = ${listenPort}
      unix_socket_dir =
      pool_mode = ${mode}
      default_pool_size = 200
      max_client_conn = 1000
      log_connections = 0
      log_disconnections = 0
      auth_type = scram-sha-256
      auth_file = ${file("users")}
      admin_users = app
      client_tls_sslmode = require
      client_tls_cert_file = ${file("server.crt")}
      client_tls_key_file = ${file("server.key")}
      server_tls_sslmode = verify-ca
      server_tls_ca_file = ${file("authority.crt")}
      ${extra}`;
    await write(`${listenPort}.ini`, `${lines.replaceAll(/^ +/gm, "")}\n`);
    const child = spawn(pgbouncer, [file(`${listenPort}.ini`)], { uid, gid, stdio: ["ignore", "ignore", "pipe"] });
    const stop = async () => void (child.kill("SIGKILL") && (await once(child, "exit")));
    await new Promise<void>((resolve, reject) => {
      let last = "";
      createInterface(child.stderr)
        .on("line", (line) => {
          last = line;
          if (line.includes("process up")) resolve();
        })
        .on("close", () => reject(new Error(`PgBouncer ended: ${last}`)));
    });
    const tls = `sslmode=verify-full&sslrootcert=${encodeURIComponent(file("authority.crt"))}`;
    const url = `postgresql://${LOGIN}@localhost:${listenPort}/postgres?hostaddr=127.0.0.1&${tls}`;
    return { url, [Symbol.asyncDispose]: stop };
  }

  const server = { adminUrl: postgres.url, url: started.use(await startPooler("session")).url };
  const kept = started.move();
  return {
    ...server,
    /** PostgreSQL's own, not the pooler's. */
    port,
    cluster,
    binDirectory: postgres.binDirectory,
    file,
    startPooler,
    /** A database that another program uses, with an empty schema for Signalbox. It sorts text as English does. */
    async createSharedDatabase() {
      const database = await createEmptyDatabase("template template0 locale_provider icu icu_locale 'en-US'", server);
      await execute(database.adminUrl, CREATE_NEIGHBOURS);
      return database;
    },
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  };
}
