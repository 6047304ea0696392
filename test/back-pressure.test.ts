import { afterAll, beforeAll, test } from "vitest";
import { type CappedServer, startCappedServer } from "./capped-server.ts";
import { RawRequest } from "./raw-request.ts";
import type { RestAnswer, TenantClient } from "./tenant-client.ts";

const PUT = "/v1/queues/q/messages";
const LARGEST = Buffer.alloc(4 * 2 ** 20, "x");
let server: CappedServer;

beforeAll(async () => {
  server = await startCappedServer();
});
afterAll(() => server[Symbol.asyncDispose]());

const outcome = ({ status, headers, body }: RestAnswer): string =>
  status < 300 ? "done" : `${status} ${body.code} for ${headers.get("retry-after")} s`;
const OVERLOADED = "503 overloaded for 1 s";

const begin = (tenant: TenantClient, path: string, { length }: Buffer | string): RawRequest =>
  RawRequest.begin(tenant, `POST ${path}`, `content-length: ${length}`);

test.concurrent("of a gigabyte sent at once, each request is stored or told to wait", async ({ expect }) => {
  const tenant = await server.addTenant("flood");
  const batch = Buffer.from(JSON.stringify({ messages: [{ body: `${LARGEST}` }] }).padEnd(32 * 2 ** 20));
  const requests = Array.from({ length: 60 }, (_, n) =>
    n % 2 ? begin(tenant, PUT, LARGEST).send(LARGEST) : begin(tenant, `${PUT}/batch`, batch).send(batch),
  );

  const outcomes = (await Promise.all(requests.map((request) => request.answer()))).map(outcome);

  expect(outcomes.filter((one) => one !== "done" && one !== OVERLOADED)).toEqual([]);
  expect(outcomes).toContain("done");
  expect(await tenant.depth("q")).toBe(outcomes.filter((one) => one === "done").length);
});

test.concurrent("slow senders use up their own tenant's share, and only for large bodies", async ({ expect }) => {
  const [slow, other] = [await server.addTenant("slow"), await server.addTenant("other")];
  const requests = Array.from({ length: 13 }, () => begin(slow, PUT, LARGEST).send(LARGEST.subarray(0, 100_000)));

  const refused = await Promise.race(requests.map((request) => request.begun()));

  expect(outcome(await refused.answer())).toBe(OVERLOADED);
  expect(outcome(await slow.rest("POST", PUT, "small"))).toBe("done");
  expect(outcome(await other.rest("POST", PUT, LARGEST))).toBe("done");
  for (const { socket } of requests) socket.destroy();
  expect(outcome(await slow.rest("POST", PUT, LARGEST))).toBe("done");
  expect(await slow.depth("q")).toBe(2);
});

test.concurrent("readers that do not read are refused, and what they never saw goes back", async ({ expect }) => {
  const tenant = await server.addTenant("deaf");
  // Each byte takes six in JSON, so no socket's buffer can swallow an answer.
  const body = Buffer.alloc(LARGEST.length, 1);
  for (let n = 0; n < 16; n++) await tenant.rest("POST", PUT, body);
  const asking = '{"leaseSeconds":600}';
  const ask = (): RawRequest => begin(tenant, "/v1/queues/q/receive", asking).send(asking);
  // Two answers fill the tenant's share.
  const unread = await Promise.all([ask().begun(), ask().begun()]);

  const late = Array.from({ length: 14 }, () => ask().answer());
  const refusals = await Promise.all([tenant.rest("GET", `${PUT}?bodies=true`), ...late]);

  expect(refusals.map(outcome)).toEqual(Array(15).fill(OVERLOADED));
  for (const request of unread) expect(outcome(await request.answer())).toBe("done");
  expect((await tenant.rest("GET", `${PUT}?state=ready&bodies=false`)).body.messages).toHaveLength(14);
  expect(await tenant.receive("q", { max: 1 })).toMatchObject([{ backoutCount: 0 }]);
});

test.concurrent("timelines and dry runs of large messages wait for room, and others do not", async ({ expect }) => {
  const tenant = await server.addTenant("curious");
  await tenant.queue("small");
  const [small] = await tenant.put("small", "small");
  const { id } = (await tenant.rest("POST", PUT, Buffer.alloc(LARGEST.length, 1))).body;
  const ask = async (messageId: string | undefined, queue: string): Promise<string[]> => {
    const timeline = tenant.rest("GET", `/v1/messages/${messageId}/timeline`);
    return (await Promise.all([timeline, tenant.rest("POST", "/v1/rules/dry-run", { queue })])).map(outcome);
  };
  // Two answers that are not read fill the tenant's share.
  const unread = await Promise.all([0, 1].map(() => RawRequest.begin(tenant, `GET ${PUT}?bodies=true`).begun()));

  expect(await ask(small, "small")).toEqual(["done", "done"]);
  expect(await ask(id, "q")).toEqual([OVERLOADED, OVERLOADED]);
  for (const { socket } of unread) socket.destroy();
  expect(await ask(id, "q")).toEqual(["done", "done"]);
});

test("answers that grow sixfold as JSON leave room for other tenants", async ({ expect }) => {
  const [deaf, other] = [await server.addTenant("sixfold"), await server.addTenant("beside")];
  await other.rest("POST", PUT, LARGEST);
  for (let n = 0; n < 12; n++) await deaf.rest("POST", PUT, Buffer.alloc(LARGEST.length, 1));
  const asking = '{"leaseSeconds":600}';
  const requests = Array.from({ length: 12 }, () => begin(deaf, "/v1/queues/q/receive", asking).send(asking));
  await Promise.all(requests.map((request) => request.begun()));

  expect(outcome(await other.rest("POST", "/v1/queues/q/receive", {}))).toBe("done");
  const outcomes = (await Promise.all(requests.map((request) => request.answer()))).map(outcome);
  const refusals = outcomes.filter((one) => one !== "done");
  expect(new Set(refusals)).toEqual(new Set([OVERLOADED]));
  expect((await deaf.rest("GET", `${PUT}?state=ready&bodies=false`)).body.messages).toHaveLength(refusals.length);
});
