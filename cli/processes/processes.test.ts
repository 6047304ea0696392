import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { request } from "undici";
import { expect, onTestFinished, test, vi } from "vitest";
import { runProgram } from "../../bin/run-program.js";
import { CommandLine } from "../../test/command-line.ts";
import { freePort } from "../../test/free-port.ts";
import { TenantClient } from "../../test/tenant-client.ts";
import { createWorld, TEST_SECRET, type World } from "../../test/world.ts";
import { chooseProcessCount } from "./process-count.ts";

const METRICS_TOKEN = "a token for the metrics";
const PATIENT = { timeout: 60_000, interval: 100 };

/** `signalbox start` on the world's database. The world's own server does no work, and only checks what was stored. */
async function startBeside(world: World, ...options: string[]) {
  await world.restart("web");
  const [port, folder] = await Promise.all([freePort(), mkdtemp(join(tmpdir(), "signalbox-"))]);
  onTestFinished(() => rm(folder, { recursive: true }));
  vi.stubEnv("DATABASE_URL", world.databaseUrl)
    .stubEnv("SIGNALBOX_SECRET", TEST_SECRET)
    .stubEnv("SIGNALBOX_ALLOW_NETWORKS", "127.0.0.0/8")
    .stubEnv("SIGNALBOX_METRICS_TOKEN", METRICS_TOKEN);
  const server = new CommandLine(world, ["start", "--port", `${port}`, "--data-dir", folder, ...options]);
  vi.unstubAllEnvs();
  return { server, folder, tenant: new TenantClient(() => `http://127.0.0.1:${port}`, world.token, world.receiver) };
}

/** On a connection of its own, so that the processes take turns. */
async function get(url: string, token: string): Promise<string> {
  return (await request(url, { reset: true, headers: { authorization: `Bearer ${token}` } })).body.text();
}

async function samplesOf({ url }: TenantClient, name: string): Promise<string[]> {
  const lines = (await get(`${url}/metrics`, METRICS_TOKEN)).split("\n");
  expect(lines.filter((line) => line.startsWith(`# TYPE ${name} `))).toHaveLength(1);
  return lines.filter((line) => line.startsWith(name)).sort();
}

/** The children of the command that was given this data directory. */
async function childrenOf(folder: string): Promise<number[]> {
  const { output } = await runProgram("ps", ["-A", "-ww", "-o", "pid=,ppid=,args="]);
  const rows = output.split("\n").map((line) => line.trim().split(/ +/));
  const supervisor = rows.find((row) => row.includes(folder))?.[0];
  return rows.filter(([, parent]) => supervisor && parent === supervisor).map(([pid]) => Number(pid));
}

test("two processes serve one port, a dead one is replaced, and SIGTERM lets calls finish", async () => {
  await using world = await createWorld({ clock: "real" });
  const { server: started, tenant, folder } = await startBeside(world, "--processes", "2");
  await using server = started;
  await server.said("is ready at");
  const both = [1, 2].map((number) => `signalbox_process_info{process="${number}",role="all"} 1`);

  // Whichever process answers a scrape, it tells of both.
  for (let n = 0; n < 6; n++) await get(`${tenant.url}/v1/queues/missing`, tenant.token);
  for (let scrape = 0; scrape < 2; scrape++) {
    const counts = (await samplesOf(tenant, "signalbox_http_responses_total")).filter((line) => line.includes('"404"'));
    expect(counts.map((line) => Number(line.split(" ")[1])).reduce((a, b) => a + b)).toBe(6);
    expect(counts).toHaveLength(2);
    expect(await samplesOf(tenant, "signalbox_process_info")).toEqual(both);
  }
  expect(await get(`${tenant.url}/metrics`, "wrong")).toContain("unauthenticated");

  // What one process keeps for the test inbox or for a listener, the other shows.
  await tenant.webhookTrigger({ queue: "tested", endpoint: { url: "https://inbox.signalbox.invalid/" } });
  await tenant.webhookTrigger({ queue: "heard", endpoint: { listen: true } });
  await Promise.all([tenant.put("tested", "for the inbox"), tenant.put("heard", "for the listener")]);
  await using _listener = new CommandLine(tenant, ["listen", "heard", "--forward", world.receiver.url]);
  expect((await world.receiver.received(1)).text).toBe("for the listener");
  await expect.poll(() => tenant.depth("tested"), PATIENT).toBe(0);
  for (let n = 0; n < 2; n++)
    expect(await get(`${tenant.url}/v1/endpoints/tested/inbox`, tenant.token)).toContain(btoa("for the inbox"));

  const [victim = Number.NaN, survivor] = await childrenOf(folder);
  process.kill(victim, "SIGKILL");
  await server.said(`(pid ${victim}) ended with SIGKILL. Another takes its place.`);
  await expect.poll(() => samplesOf(tenant, "signalbox_process_info"), PATIENT).toEqual(both);
  expect(await childrenOf(folder)).toContain(survivor);

  await world.webhookTrigger({ queue: "orders" });
  world.receiver.respond = ({ path }) => (path === "/orders" ? "hold" : 200);
  await world.put("orders", "under way");
  await expect.poll(() => world.receiver.bodies, PATIENT).toContain("under way");
  const ended = server.stop("SIGTERM");
  await server.said("Stopping.");
  world.receiver.requests.find(({ path }) => path === "/orders")?.response.end();

  const { code, stdout } = await ended;
  expect([code, await world.depth("orders")]).toEqual([0, 0]);
  expect(stdout.match(/is ready at/g)).toHaveLength(1);
  expect(stdout.match(/Make the first account/g)).toHaveLength(1);
});

test("killing the command ends its processes", async () => {
  await using world = await createWorld({ clock: "real" });
  const { server, tenant } = await startBeside(world, "--processes", "2", "--role", "worker");
  await server.said("is ready at");

  // The processes share the command's output, which therefore ends only when they all have.
  await server.stop("SIGKILL");

  await expect(fetch(`${tenant.url}/healthz`)).rejects.toThrow();
});

test.each([
  ["0", /whole number, 1 or more/],
  ["1000", /1000 processes need up to 21000 database connections, and PostgreSQL allows \d+\. Use --processes \d+/],
])("--processes %s is refused with the cause", async (count, cause) => {
  await using world = await createWorld();

  const { code, stderr } = await (await startBeside(world, "--processes", count)).server.ended;

  expect(stderr).toMatch(cause);
  expect(code).not.toBe(0);
});

test.each([
  { cores: 1, gibibytes: 64, connections: 500, count: 1 },
  { cores: 2, gibibytes: 64, connections: 500, count: 1 },
  { cores: 8, gibibytes: 64, connections: 500, count: 4 },
  { cores: 64, gibibytes: 64, connections: 500, count: 8 },
  { cores: 64, gibibytes: 64, connections: 97, count: 2 },
  { cores: 64, gibibytes: 64, connections: 20, count: 1 },
  { cores: 64, gibibytes: 0.5, connections: 500, count: 1 },
])("$cores cores, $gibibytes GiB and $connections connections run $count by default", ({ count, ...machine }) => {
  expect(chooseProcessCount(undefined, { ...machine, memoryBytes: machine.gibibytes * 2 ** 30 })).toBe(count);
});
