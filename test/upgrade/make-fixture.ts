/**
 * Has release 0.1.0 (commit e9db7b3) write a database with work in progress, and saves it for upgrade.test.ts:
 *
 *     git worktree add ../signalbox-0.1.0 e9db7b3
 *     node ../signalbox-0.1.0/bin/signalbox.js --help    # installs its packages
 *     node test/upgrade/make-fixture.ts ../signalbox-0.1.0
 *     npx biome format --write test/upgrade
 */
import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { freePort } from "../../bench/machine/listen.ts";
import { isListening, startProcess } from "../../bench/machine/start-process.ts";
import { temporaryFolder } from "../../bench/machine/temporary-folder.ts";
import { startPrivatePostgres } from "../../cli/private-postgres/start-private-postgres.ts";
import { CuttingProxy } from "../cutting-proxy.ts";
import { Receiver } from "../receiver.ts";
import { TenantClient } from "../tenant-client.ts";
import { TEST_SECRET } from "../world.ts";
import { DUMP_FILE, describeEvents, NOTES_FILE, type Notes, RECEIVER_URL } from "./fixture.ts";
import { leaveWorkInProgress } from "./work-in-progress.ts";

const run = promisify(execFile);

/** Leaves only statements that any owner of a database may run, and that name no schema but pg-boss's. */
function makePortable(dump: string, stoppedAt: number): string {
  // pg-boss goes by the database's clock, which a test cannot set back, so its times count from the restore.
  const fromNow = (_literal: string, time: string): string =>
    `now() + interval '${Date.parse(`${time}Z`) - stoppedAt} ms'`;
  return dump
    .replace(/^(--|\\|SET (?!check_function_bodies)\w+ = .*;$|SELECT pg_catalog\.set_config).*\n/gm, "")
    .replace(/\bpublic\./g, "")
    .replace(/^INSERT INTO pgboss\..*?\);$/gms, (rows) => rows.replace(/'([\d-]{10} [\d:.]+)\+00'/g, fromNow))
    .replace(/\n{2,}/g, "\n");
}

if (!process.argv[2]) throw new Error("Give the path of a checkout of e9db7b3.");
const command = resolve(process.argv[2], "cli/signalbox.ts");

await using resources = new AsyncDisposableStack();
const folder = await temporaryFolder(resources);
const database = await startPrivatePostgres({ dataDirectory: folder });
resources.defer(database.stop);
const env = {
  ...process.env,
  DATABASE_URL: database.url,
  SIGNALBOX_DATA_DIR: join(folder, "signalbox"),
  SIGNALBOX_SECRET: TEST_SECRET,
  SIGNALBOX_ALLOW_NETWORKS: "127.0.0.0/8",
};
const port = await freePort();
const args = [command, "start", "--port", `${port}`];
const isReady = (): Promise<boolean> => isListening(port);
const server = await startProcess(resources, { command: process.execPath, args, env, folder, isReady });
const receiver = resources.use(await Receiver.start());
const proxy = resources.use(await CuttingProxy.start(port));

async function createTenant(name: string): Promise<TenantClient> {
  const { stdout } = await run(process.execPath, [command, "admin", "create-tenant", name, "--json"], { env });
  return new TenantClient(() => `http://127.0.0.1:${port}`, JSON.parse(stdout).token, receiver);
}

const [shop, depot] = [await createTenant("shop"), await createTenant("depot")];
const work = await leaveWorkInProgress(shop, depot, proxy);
const timelines: Notes["timelines"] = {};
for (const [body, id] of Object.entries(work.ids))
  timelines[body] = describeEvents((await shop.api.tracing.timeline.query({ id })).events);
await server.stop();

const notes: Notes = {
  ...work,
  timelines,
  stoppedAt: Date.now(),
  tokens: { shop: shop.token, depot: depot.token },
  webhookIds: Object.fromEntries(
    receiver.requests.map(({ path, text, headers }) => [`${path} ${text}`, `${headers["webhook-id"]}`]),
  ),
};
const flags = ["--no-owner", "--no-privileges", "--no-toast-compression", "--no-comments", "--rows-per-insert=1000"];
const { stdout: dump } = await run(join(database.binDirectory, "pg_dump"), [...flags, database.url]);
const portable = makePortable(dump, notes.stoppedAt).replaceAll(receiver.url, RECEIVER_URL);
await writeFile(DUMP_FILE, `-- Written by Signalbox 0.1.0. To make it again, see make-fixture.ts.\n${portable}`);
await writeFile(NOTES_FILE, JSON.stringify(notes));
