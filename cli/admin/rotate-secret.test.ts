import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { symmetricDecrypt } from "better-auth/crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import { authKeys } from "../../server/identity/accounts/auth-keys.ts";
import { ENCRYPTED_COLUMNS } from "../../server/identity/operator/seal-anew.ts";
import { fingerprintOf, openKeyring } from "../../server/platform/keyring.ts";
import { Vault } from "../../server/platform/secrets.ts";
import { withConnection } from "../../server/platform/with-connection.ts";
import { CommandLine } from "../../test/command-line.ts";
import { sendGithubEvent } from "../../test/github-event.ts";
import { addManagers, pair, putOn } from "../../test/links.ts";
import { SqsUser, sqsUser } from "../../test/sqs.ts";
import type { TenantClient } from "../../test/tenant-client.ts";
import { totpCode } from "../../test/totp.ts";
import { signedIn, turnOnTwoFactor, Visitor } from "../../test/visitor.ts";
import { signedWith } from "../../test/webhook-checks.ts";
import { createWorld, type World } from "../../test/world.ts";

const [OLD, NEW] = ["old".repeat(12), "new".repeat(12)];
const COLUMNS = [{ table: "definition", column: "sealed", ofAuth: false }, ...ENCRYPTED_COLUMNS];

/** The tables in which something is encrypted with this secret. */
async function tablesOpenedBy(world: World, secret: string): Promise<string[]> {
  const vault = new Vault([secret]);
  const tables = new Set<string>();
  for (const { table, column, ofAuth } of COLUMNS) {
    const open = async (data: string) =>
      ofAuth ? symmetricDecrypt({ key: authKeys(vault, secret), data }) : vault.open(data);
    const { rows } = await world.services.pool.query(
      `select ${column} as data from ${table} where ${column} is not null`,
    );
    for (const { data } of rows)
      await open(data).then(
        () => tables.add(table),
        () => undefined,
      );
  }
  return [...tables];
}

/** Sets up all that depends on a secret. Each `use` sends one message by each way. */
async function furnish(world: World) {
  const { secret } = await world.webhookTrigger({ queue: "orders" });
  const { url } = await world.api.sources.put.mutate({ name: "in", queue: "orders", provider: "github", secret: "s" });
  await sendGithubEvent(url, "wrong");
  const { key } = await sqsUser(world);
  const far = await world.addTenant("far");
  await addManagers(far, { FAR: null });
  await far.queue("in", { manager: "FAR" });
  await world.queue("acks");
  const retries = { shortRetryInterval: 1 };
  await pair([world, "main"], [far, "FAR"], retries);
  await pair([far, "FAR"], [world, "main"], retries);
  let uses = 0;
  return {
    async use(through: TenantClient) {
      expect(await sendGithubEvent(url.replace(world.url, through.url), "s")).toBeLessThan(300);
      const { sqs } = new SqsUser(through.url, world.services.clock, key);
      await sqs.sendMessage({ QueueUrl: (await sqs.getQueueUrl({ QueueName: "orders" })).QueueUrl, MessageBody: "hi" });
      await putOn(through, "main", "in@FAR", { replyTo: "acks", acknowledge: ["arrival"] });
      uses++;
    },
    async expectAllArrivedOnce() {
      await expect.poll(() => world.depth("acks")).toBe(uses);
      await expect.poll(() => world.depth("orders")).toBe(0);
      expect(await far.depth("in", "FAR")).toBe(uses);
      expect(world.receiver.requests.filter((request) => signedWith(secret, request))).toHaveLength(2 * uses);
    },
  };
}

test("a rotation under load, with a rolling restart and a kill, loses nothing, and the new secret alone then does", async () => {
  const env: Record<string, string> = { SIGNALBOX_SECRET: OLD };
  await using world = await createWorld({ env, clock: "real" });
  const second = await world.addProcess();
  const things = await furnish(world);
  const owner = await signedIn(world, "owner");
  const { secret: totp, backupCodes } = await turnOnTwoFactor(owner);
  const signInWith = async (path: "verify-totp" | "verify-backup-code", code: string | undefined) => {
    const visitor = new Visitor(world.url);
    await visitor.signIn("owner@example.com");
    expect((await visitor.auth(`two-factor/${path}`, { code })).status).toBe(200);
  };
  const folder = await mkdtemp(join(tmpdir(), "signalbox-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, "secret"), OLD);
  vi.stubEnv("DATABASE_URL", world.databaseUrl)
    .stubEnv("SIGNALBOX_SECRET", NEW)
    .stubEnv("SIGNALBOX_PREVIOUS_SECRET", OLD);
  const rotate = () => new CommandLine(world, ["admin", "rotate-secret", "--data-dir", folder]);

  Object.assign(env, { SIGNALBOX_SECRET: NEW, SIGNALBOX_PREVIOUS_SECRET: OLD });
  await world.restart();
  // What a restarted process stores, one that still lacks the new secret can read.
  await new SqsUser(second.url, world.services.clock, (await sqsUser(world)).key).sqs.listQueues();
  expect(await rotate().ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("missing in 1 of the running"),
  });
  await world.restart("all", 1);
  expect(await tablesOpenedBy(world, OLD)).toEqual(["definition", "token", "two_factor", "refused_request"]);

  let loading = true;
  const keepUsing = async () => {
    while (loading) for (const through of [world, second]) await things.use(through);
  };
  const load = keepUsing();
  await withConnection(world.databaseUrl, async (client) => {
    // This holds the command up half way, where it is killed.
    await client.query("begin; select from two_factor for update");
    await using killed = rotate();
    await killed.said("The new secret is in use");
    await expect.poll(() => tablesOpenedBy(world, OLD)).toEqual(["two_factor", "refused_request"]);
  });
  await signInWith("verify-backup-code", backupCodes[0]);
  expect(await rotate().ended).toMatchObject({ code: 0, stdout: expect.stringContaining("Done.") });
  await sqsUser(world, second);
  loading = false;
  await load;

  expect(await tablesOpenedBy(world, OLD)).toEqual([]);
  expect(await readFile(join(folder, "secret"), "utf8")).toBe(`${NEW}\n`);
  await expect(openKeyring({ databaseUrl: world.databaseUrl, secret: OLD })).rejects.toThrow("has been rotated");
  delete env.SIGNALBOX_PREVIOUS_SECRET;
  for (const index of [0, 1]) await world.restart("all", index);
  await things.use(world);
  await things.expectAllArrivedOnce();
  await signInWith("verify-totp", await totpCode(totp, 1));
  await signInWith("verify-backup-code", backupCodes[1]);
  expect((await owner.get("/v1/queues")).status).toBe(200);
});

test("a process that lacks the secret that the database has changed to asks to be stopped", async () => {
  await using world = await createWorld({ env: { SIGNALBOX_SECRET: OLD, SIGNALBOX_LOG_LEVEL: "silent" } });

  await world.services.prisma.secretCheck.updateMany({ data: { fingerprint: fingerprintOf(NEW) } });
  world.services.notices.publish("secret", []);

  await expect(world.servers[0]?.lockedOut).resolves.toBeUndefined();
});

test("a rotation knows every column that is named as an encrypted one", async () => {
  await using world = await createWorld();
  const { rows } = await world.services.pool.query(
    `select table_name::text as table, column_name::text as column from information_schema.columns
     where table_schema = current_schema() and column_name like 'sealed%'`,
  );

  const known = COLUMNS.filter(({ ofAuth }) => !ofAuth).map(({ table, column }) => ({ table, column }));
  expect(new Set(rows)).toEqual(new Set(known));
});
