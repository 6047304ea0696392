import { mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { systemClock } from "../../server/platform/clock.ts";
import { CommandLine, signalbox } from "../../test/command-line.ts";
import { freePort } from "../../test/free-port.ts";
import { Receiver } from "../../test/receiver.ts";
import { SqsUser } from "../../test/sqs.ts";
import { TenantClient } from "../../test/tenant-client.ts";
import { signedWith } from "../../test/webhook-checks.ts";
import { createWorld } from "../../test/world.ts";

const OPERATOR = { url: "", token: "" };

function admin(...args: string[]) {
  return signalbox(OPERATOR, ["admin", ...args]);
}

async function scratch(env: Record<string, string>) {
  const folder = await mkdtemp(join(tmpdir(), "signalbox-backup-"));
  for (const [name, value] of Object.entries({ DATABASE_URL: "", SIGNALBOX_SECRET: "", ...env }))
    vi.stubEnv(name, value);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await rm(folder, { recursive: true });
  });
  return (name: string) => join(folder, name);
}

async function start(dataDir: string, port: number) {
  const server = new CommandLine(OPERATOR, ["start", "--port", `${port}`, "--data-dir", dataDir]);
  await server.said("is ready");
  return { server, [Symbol.asyncDispose]: async () => void (await server.stop()) };
}

test("a backup made during a call restores to a new directory, with its messages, timelines, secrets, tokens and access keys", async () => {
  const at = await scratch({ SIGNALBOX_ALLOW_NETWORKS: "127.0.0.0/8", SIGNALBOX_LOG_LEVEL: "debug" });
  await using receiver = await Receiver.start();
  const port = await freePort();
  await using first = await start(at("first"), port);
  const { token } = JSON.parse((await admin("create-tenant", "acme", "--json", "--data-dir", at("first"))).stdout);
  const tenant = new TenantClient(() => `http://127.0.0.1:${port}`, token, receiver);
  const endpoint = { auth: { type: "bearer", token: "private-credential" }, timeoutSeconds: 300 } as const;
  const { secret = "" } = await tenant.webhookTrigger({ queue: "orders", serialized: true, endpoint });
  const key = await tenant.api.accounts.accessKeys.create.mutate({ name: "worker" });
  await tenant.queue("kept");
  await tenant.put("kept", "private-kept");
  receiver.answer(200, "hold");
  const [delivered] = await tenant.put("orders", "private-1", "private-2", "private-3");
  const held = await receiver.received(2);
  const timeline = (await tenant.rest("GET", `/v1/messages/${delivered}/timeline`)).body.events;

  expect(await admin("backup", at("backup"), "--data-dir", at("first"))).toMatchObject({ code: 0, stderr: "" });
  held.response.end();
  await receiver.received(3);
  const { stdout, stderr: log } = await first.server.stop();
  expect((await stat(at("backup"))).mode & 0o777).toBe(0o600);
  for (const text of ["private-", secret, token, key.secretAccessKey]) expect(stdout + log).not.toContain(text);

  const refused = await admin("restore", at("backup"), "--data-dir", at("first"));
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("is not empty") });
  await writeFile(at("cut"), (await readFile(at("backup"))).subarray(0, -500));
  const cut = await admin("restore", at("cut"), "--data-dir", at("second"));
  expect(cut).toMatchObject({ code: 1, stderr: expect.stringContaining("Nothing was restored") });
  expect(await readdir(at("second"))).toEqual([]);

  expect((await admin("restore", at("backup"), "--data-dir", at("second"))).code).toBe(0);
  await using _second = await start(at("second"), port);

  const resumed = await receiver.received(5);
  expect(receiver.bodies.slice(3)).toEqual(["private-2", "private-3"]);
  expect(signedWith(secret, resumed)).toBe(true);
  expect(resumed.headers.authorization).toBe("Bearer private-credential");
  expect(await tenant.drain("kept")).toMatchObject([{ body: "private-kept" }]);
  expect((await new SqsUser(tenant.url, systemClock, key).raw("json", "ListQueues")).status).toBe(200);
  expect(timeline.length).toBeGreaterThan(1);
  expect((await tenant.rest("GET", `/v1/messages/${delivered}/timeline`)).body.events).toEqual(timeline);
  expect((await admin("check", "--data-dir", at("second"))).code).toBe(0);
});

test("a mistyped directory or a file that is no backup is refused, and nothing is made", async () => {
  const at = await scratch({});
  await writeFile(at("notes"), "not a backup\n");

  const [backup, restore] = await Promise.all([
    admin("backup", at("backup"), "--data-dir", at("missing")),
    admin("restore", at("notes"), "--data-dir", at("new")),
  ]);

  expect(backup).toMatchObject({ code: 1, stderr: expect.stringContaining("There is no installation") });
  expect(restore).toMatchObject({ code: 1, stderr: expect.stringContaining("was not made by") });
  expect(await readdir(at(""))).toEqual(["notes"]);
});

test("check names a queue whose count is wrong, and another secret is refused in one line", async () => {
  await using world = await createWorld();
  const at = await scratch({ DATABASE_URL: world.databaseUrl });
  await world.queue("orders");
  await world.put("orders", "one");
  const shift = (by: number) =>
    world.services.pool.query("update queue_state set depth = depth + $1 where depth > 0", [by]);

  await shift(1);
  const broken = await admin("check", "--data-dir", at("own"));
  await shift(-1);
  const stranger = await admin("check", "--data-dir", at("other"));

  expect(broken).toMatchObject({ code: 1, stdout: expect.stringContaining("acme orders@main: ") });
  expect(stranger).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^The database was made with a different secret.*\n$/),
  });
});
