import { createHmac } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { changeTenant } from "../server/catalog/change-tenant.ts";
import type { Problem } from "../server/interfaces/api/problem.ts";
import { type CappedServer, startCappedServer } from "./capped-server.ts";
import { expectProblem, MiB, many, x } from "./limit-checks.ts";
import { RawRequest } from "./raw-request.ts";
import type { RestAnswer, TenantClient } from "./tenant-client.ts";

const PUT = "/v1/queues/q/messages";
let server: CappedServer;
let tenant: TenantClient;

beforeAll(async () => {
  server = await startCappedServer();
  tenant = await server.addTenant("limited");
});
afterAll(() => server[Symbol.asyncDispose]());

const nested = (depth: number, inner = ""): string => "[".repeat(depth) + inner + "]".repeat(depth);
const post = (path: string, body?: object | string, headers = {}) => tenant.rest("POST", path, body, headers);
const batch = (body: object | string) => post(`${PUT}/batch`, body);
const put = (options: object) => batch({ messages: [{ body: "", ...options }] });
const receive = (options: object) => post("/v1/queues/q/receive", options);
const forward = { type: "forward", queues: ["q"] };
const rule = (conditions: string[], action = {}) =>
  tenant.rest("PUT", "/v1/rules/r", { conditions, action: { ...forward, ...action } });
const endpoint = (settings: object) =>
  tenant.rest("PUT", "/v1/endpoints/e", { url: "https://example.test/", ...settings });
const script = (text: string) => post("/v1/mqsc?dryRun=true", text);
const diff = (file: string) => post("/v1/configuration/diff", file);
const comments = (mark: string, length: number): string =>
  `${mark}${x(1022)}\n`.repeat(length / 1024 + 1).slice(0, length);

async function ackOf(count: number): Promise<RestAnswer> {
  await tenant.queue("acked");
  await tenant.put("acked", ...many(1000, String));
  const receipts = (await tenant.receive("acked", { max: 1000 })).map(({ receipt }) => receipt);
  return post("/v1/queues/acked/ack", { receipts: many(count, (n) => receipts[n % 1000]) });
}

async function toSource(body: string): Promise<RestAnswer> {
  const secret = "a secret for the source";
  const { url } = await tenant.api.sources.put.mutate({ name: "in", queue: "q", provider: "hmac", secret });
  const signature = createHmac("sha256", secret).update(body).digest("hex");
  return server.stranger.rest("POST", new URL(url).pathname, body, { "x-signature": signature });
}

async function triggerOf(count: number): Promise<RestAnswer> {
  const rules = many(count, (n) => `r${n}`);
  const declared = rules.map((name) => ({ name, action: forward }));
  await post("/v1/configuration/apply", JSON.stringify({ version: 1, queues: [{ name: "watched" }], rules: declared }));
  return tenant.rest("PUT", "/v1/triggers/t", { queue: "watched", rules });
}

async function forwardTo(count: number): Promise<RestAnswer> {
  const queues = many(count, (n) => `F${n}`);
  await post("/v1/mqsc", queues.map((name) => `DEFINE QLOCAL(${name}) REPLACE\n`).join(""));
  return rule([], { queues });
}

/** For limits that a sound request cannot reach: past them the refusal is theirs, and below them it is the schema's. */
async function reachesSchema(answer: Promise<RestAnswer>): Promise<RestAnswer> {
  const given = await answer;
  return JSON.stringify(given.body).includes("is not a known field") ? { ...given, status: 200 } : given;
}

// biome-ignore format: a table
const limits: [what: string, limit: number, code: string, detail: RegExp, send: (size: number) => Promise<RestAnswer>][] = [
  ["a body", 4 * MiB, "too_large", /4 MiB/, (n) => post(PUT, x(n))],
  ["a chunked body", 4 * MiB, "too_large", /4 MiB/, (n) => RawRequest.begin(tenant, `POST ${PUT}`, "transfer-encoding: chunked").send(`${n.toString(16)}\r\n${x(n)}\r\n0\r\n\r\n`).answer()],
  ["a body in a batch", 4 * MiB, "too_large", /4 MiB/, (n) => put({ body: "\u0001".repeat(n) })],
  ["a batch", 1000, "invalid_request", /messages.*1000/, (n) => batch({ messages: many(n, () => ({ body: "", headers: Object.fromEntries(many(64, (h) => [`h${h}`, ""])) })) })],
  ["a request", 32 * MiB, "too_large", /32 MiB/, (n) => batch(JSON.stringify({ messages: many(8, () => ({ body: x(4 * MiB - 20) })) }).padEnd(n))],
  ["a request's nesting", 64, "invalid_json", /64 deep/, (n) => reachesSchema(batch(`{"a":${nested(n - 1)}}`))],
  ["a request's values", 200_000, "too_large", /200000/, (n) => reachesSchema(batch({ a: many(n - 1, () => 0) }))],
  ["a message's headers", 64, "invalid_request", /64 headers/, (n) => post(PUT, "", Object.fromEntries(many(n, (h) => [`signalbox-header-${h}`, "1"])))],
  ["the text of a message's headers", 16_384, "invalid_request", /16384/, (n) => post(PUT, "", { "signalbox-header-a": x(n - 1) })],
  ["a header's name", 128, "invalid_request", /header name/, (n) => put({ headers: { [x(n)]: "" } })],
  ["a content type", 255, "invalid_request", /255/, (n) => post(PUT, "", { "content-type": `a/${x(n - 2)}` })],
  ["a name", 128, "invalid_request", /name.*128/, (n) => tenant.rest("PUT", `/v1/queues/${x(n)}`)],
  ["a description", 1000, "invalid_request", /description.*1000/, (n) => tenant.rest("PATCH", "/v1/queues/q", { description: x(n) })],
  ["a label", 249, "invalid_request", /label.*249/, (n) => post(`${PUT}?label=${x(n)}`)],
  ["a group", 128, "invalid_request", /group.*128/, (n) => put({ group: x(n) })],
  ["a correlation id", 256, "invalid_request", /correlationId.*256/, (n) => put({ correlationId: x(n) })],
  ["an idempotency key", 256, "invalid_request", /idempotencyKey.*256/, (n) => post(PUT, "", { "idempotency-key": x(n) })],
  ["a delay", 366 * 86_400, "invalid_request", /delaySeconds/, (n) => put({ delaySeconds: n })],
  ["a time to live", 3660 * 86_400, "invalid_request", /ttlSeconds/, (n) => put({ ttlSeconds: n })],
  ["a receive", 1000, "invalid_request", /max.*1000/, (n) => receive({ max: n })],
  ["a receive's wait", 60, "invalid_request", /waitSeconds.*60/, (n) => put({}).then(() => receive({ waitSeconds: n }))],
  ["a lease", 43_200, "invalid_request", /leaseSeconds.*43200/, (n) => receive({ leaseSeconds: n })],
  ["the receipts of an ack", 1000, "invalid_request", /receipts.*1000/, (n) => ackOf(n)],
  ["a page of messages", 1000, "invalid_request", /limit.*1000/, (n) => tenant.rest("GET", `${PUT}?bodies=false&limit=${n}`)],
  ["a page", 1000, "invalid_request", /limit.*1000/, (n) => tenant.rest("GET", `/v1/queues?limit=${n}`)],
  ["a source's body", 4 * MiB, "too_large", /4 MiB/, (n) => toSource(x(n))],
  ["a body on /api/auth", 16_384, "too_large", /16 KiB/, (n) => server.stranger.rest("POST", "/api/auth/sign-out", "{}".padEnd(n), { authorization: "", origin: tenant.url })],
  ["a stranger's body over tRPC", 65_536, "unauthenticated", /Sign in/, (n) => reachesSchema(server.stranger.rest("POST", "/trpc/accounts.entry.signUp", '{"a":1}'.padEnd(n), { authorization: "", "content-type": "application/json" }))],
  ["a trigger's rules", 500, "invalid_request", /rules.*500/, (n) => triggerOf(n)],
  ["a forward's queues", 100, "invalid_request", /queues.*100/, (n) => forwardTo(n)],
  ["an endpoint's URL", 2048, "invalid_request", /url.*2048/, (n) => endpoint({ url: "https://example.test/".padEnd(n, "x") })],
  ["an endpoint's headers", 50, "invalid_request", /headers.*50/, (n) => endpoint({ headers: Object.fromEntries(many(n, (h) => [`h${h}`, x(4096)])) })],
  ["an endpoint's header", 4096, "invalid_request", /headers\.a.*4096/, (n) => endpoint({ headers: { a: x(n) } })],
  ["an endpoint's retries", 100, "invalid_request", /delaysSeconds.*100/, (n) => endpoint({ retry: { delaysSeconds: many(n, () => 1) } })],
  ["a retry's wait", 7 * 86_400, "invalid_request", /delaysSeconds.*604800/, (n) => endpoint({ retry: { delaysSeconds: [n] } })],
  ["a pattern's instructions", 5000, "invalid_expression", /5,?000/, (n) => rule([`label.matches("${"x{1000}".repeat(4)}x{${n - 4002}}")`])],
  ["a dry run's messages", 500, "invalid_request", /last.*500/, (n) => post("/v1/rules/dry-run", { queue: "q", state: "retained", last: n })],
  ["a rule's conditions", 100, "invalid_request", /conditions.*100/, (n) => rule(many(n, () => "true"))],
  ["an expression", 4096, "invalid_expression", /4,?096/, (n) => rule([`label == "${x(n - 11)}"`])],
  ["an expression's brackets", 32, "invalid_expression", /32/, (n) => rule([`${"(".repeat(n)}true${")".repeat(n)}`])],
  ["an expression's chain", 250, "invalid_expression", /250/, (n) => rule([`0 < 1${"+1".repeat(n - 1)}`])],
  ["a pattern", 1000, "invalid_expression", /1,?000/, (n) => rule([`label.matches("${x(n)}")`])],
  ["a template", 65_536, "invalid_request", /65,?536/, (n) => rule([], { body: x(n), contentType: "text/plain" })],
  ["a script", 16 * MiB, "invalid_request", /16777216/, (n) => script(comments("*", n))],
  ["a script's commands", 200_000, "too_large", /200000/, (n) => script("REFRESH SECURITY\n".repeat(n))],
  ["a configuration file", 8 * MiB, "invalid_request", /8388608/, (n) => diff(`version: 1\n${comments("#", n - 11)}`)],
];

test.each(limits)("%s works at %d, and is refused just past it with %s", async (_, limit, code, detail, send) => {
  const within = await send(limit);
  expect(within.status, within.body.detail).toBeLessThan(300);
  expectProblem(await send(limit + 1), code, detail);
});

const tried = (condition: string, body: string, action: object = forward) =>
  post("/v1/rules/dry-run", {
    conditions: [condition],
    action,
    sample: { body, contentType: "application/json" },
  });

// biome-ignore format: a table
test.each<[string, number, number, RegExp, (size: number) => Promise<RestAnswer>]>([
  ["a message's nesting", 1000, 1001, /1,?000 (levels|deep)/, (n) => tried("size(json) == 1", nested(n))],
  ["a message's nesting in XML", 1000, 1001, /1,?000 (levels|deep)/, (n) => tried("has(xml)", "<a>".repeat(n) + "</a>".repeat(n))],
  ["a template once filled in", 4 * MiB, 4 * MiB + 1, /larger than 4 MiB/, (n) => tried("true", x(n - 10), { ...forward, body: `\${text}${x(10)}`, contentType: "text/plain" })],
  ["a rule's work", 300, 3000, /budget|too much work|steps/, (n) => tried("json.all(a, json.all(b, a + b >= 0))", JSON.stringify(many(n, Number)))],
  ["a script's line", 32_768, 32_769, /32,?768/, (n) => script(`${"DEFINE QLOCAL(A)".padEnd(n - 7)}REPLACE`)],
  ["a command's words", 2000, 2001, /2,?000/, (n) => script(`DISPLAY QLOCAL(q)${" ALL".repeat(n - 3)}`)],
  ["a file's nesting", 32, 33, /32 deep/, (n) => diff(`a: ${nested(n - 1, "1")}`)],
  ["a file's nesting in blocks", 32, 33, /32 deep/, (n) => diff(many(n, (depth) => `${" ".repeat(depth)}a:`).join("\n").concat(" 1"))],
  ["a file's tokens", 3_000_000, 3_000_001, /3000000 tokens/, (n) => diff("\n".repeat(n))],
  ["a file's keys and items", 450_000, 450_001, /450000 keys/, (n) => diff(`a: [${"1,".repeat(n - 3)}]`)],
  ["a request's headers", 65_000, 65_537, /headers_too_large/, (n) => post(PUT, "", { padding: x(n) })],
  ["a tRPC batch", 100, 101, /exceeds maximum/, (n) => tenant.rest("GET", `/trpc/${many(n, () => "rules.vocabulary")}?batch=1`)],
  // The largest files are read in a worker thread, which on a busy machine gives way to everything else.
])("%s passes at %d, and at %d the answer names the limit", { timeout: 600_000 }, async (_, below, past, named, send) => {
  expect(JSON.stringify((await send(below)).body)).not.toMatch(named);
  expect(JSON.stringify((await send(past)).body)).toMatch(named);
});

test.each([
  ["putsPerSecond", 1, "rate_limited", { messages: many(1000, () => ({ body: "" })) }],
  ["storedBytes", 1000, "quota_exceeded", { messages: [{ body: x(1000) }] }],
])("the quota of %s is refused once it is used, with a time to wait", async (quota, most, code, within) => {
  const own = await server.addTenant(quota.toLowerCase());
  await changeTenant(server.world.services, "test", { name: quota.toLowerCase(), quotas: { [quota]: most } });
  await own.depth("q");

  expect((await own.rest("POST", `${PUT}/batch`, within)).status).toBe(201);
  const past = await own.rest("POST", PUT, x(1001));
  expectProblem(past, code, /quota/);
  expect(Number(past.headers.get("retry-after"))).toBeGreaterThan(0);
});

const raw = (text: string) => new RawRequest(tenant, text).answer();
const declaring = (who: TenantClient, route: string, bytes: number) =>
  RawRequest.begin(who, route, `content-length: ${bytes}`);

// biome-ignore format: a table
test.each<[string, string, RegExp, () => Promise<RestAnswer>]>([
  ["a request that is not HTTP", "invalid_request", /not valid HTTP/, () => raw("hello there\r\n\r\n")],
  ["a header with a NUL", "invalid_request", /not valid HTTP/, () => raw("GET /healthz HTTP/1.1\r\na: \0\r\n\r\n")],
  ["two lengths", "invalid_request", /Content-Length/, () => raw("POST /v1/mqsc HTTP/1.1\r\ncontent-length: 1\r\ncontent-length: 2\r\n\r\n")],
  ["a broken chunk", "invalid_request", /chunk/, () => RawRequest.begin(tenant, `POST ${PUT}`, "transfer-encoding: chunked").send("zz\r\n").answer()],
  ["a megabyte of headers", "headers_too_large", /64 KiB/, () => post(PUT, "", { padding: x(MiB) })],
  ["a long URL", "headers_too_large", /64 KiB/, () => post(`${PUT}?label=${x(70_000)}`)],
  ["a bad escape in a URL", "invalid_request", /url/i, () => tenant.rest("GET", "/v1/queues/%ED%A0%80")],
  ["a gigabyte that is announced and never sent", "too_large", /4 MiB/, () => declaring(tenant, `POST ${PUT}`, 1024 * MiB).answer()],
  ["32 MiB of brackets", "invalid_json", /64 deep/, () => batch(nested(16 * MiB))],
  ["32 MiB of brackets over tRPC", "invalid_json", /64 deep/, () => post("/trpc/queues.send", nested(16 * MiB))],
  ["10 million empty objects", "too_large", /200000/, () => batch(`{"messages":[${"{},".repeat(1e7)}{}]}`)],
  ["a repeated query key", "invalid_request", /label: .*more than once/, () => post(`${PUT}?label=a&label=b`)],
  ["an endless number", "invalid_request", /delaySeconds/, () => post(`${PUT}?delaySeconds=1e999`)],
  ["__proto__ in a query", "invalid_request", /__proto__/, () => post(`${PUT}?__proto__=1`)],
  ["__proto__ in JSON", "invalid_request", /__proto__/, () => batch('{"messages":[{"body":"","headers":{"\\u005f_proto__":"1"}}]}')],
  ["__proto__ as a header", "invalid_request", /__proto__/, () => post(PUT, "", { "signalbox-header-__proto__": "1" })],
  ["a NUL in a label", "invalid_request", /label: .*NUL/, () => post(`${PUT}?label=%00`)],
  ["half a surrogate pair in a label", "invalid_request", /label: .*surrogate/, () => put({ label: "\ud800" })],
  ["half a surrogate pair in a body", "invalid_request", /body: .*surrogate/, () => put({ body: "\ud800" })],
  ["a Content-Type with no subtype", "unsupported_media_type", /Content-Type/, () => post(PUT, "1", { "content-type": "json" })],
  ["a Content-Type that is not ASCII", "invalid_request", /contentType/, () => post(PUT, "1", { "content-type": 'a/b; c="é"' })],
])("%s is refused with %s", async (_, code, detail, send) => {
  expectProblem(await send(), code, detail);
});

test.each([
  [`POST ${PUT}`, "unauthenticated"],
  ["POST /v1/mqsc", "unauthenticated"],
  ["POST /trpc/queues.send", "unauthenticated"],
  ["POST /trpc/accounts.entry.signUp", "unauthenticated"],
  ["POST /transfer/v1", "unauthenticated"],
  ["POST /api/auth/sign-in/email", "too_large"],
  ["POST /v1/hooks/made-up", "not_found"],
  ["POST /v1/nothing", "not_found"],
  ["PUT /nothing", "not_found"],
  ["DELETE /healthz", "not_found"],
])("a stranger's large body to %s is refused before it has arrived", async (route, code) => {
  const declared = declaring(server.stranger, route, 4 * MiB);
  const chunked = RawRequest.begin(server.stranger, route, "transfer-encoding: chunked").send("400000\r\n");
  for (const request of [declared, chunked]) expectProblem(await request.send(x(100_000)).answer(), code, /./);
});

test("a tRPC batch of peeks at large messages is answered as far as 32 MiB", async () => {
  const own = await server.addTenant("batched");
  await own.put("q", x(4 * MiB));
  const input = JSON.stringify({ ...many(20, () => ({ name: "q", bodies: true })) });

  const { body } = await own.rest("GET", `/trpc/${many(20, () => "browsing.peek")}?batch=1&input=${input}`);

  const codes = body.map(
    (call: { error?: { data: { problem: Problem } } }) => call.error?.data.problem.code ?? "answered",
  );
  expect(codes.sort()).toEqual([...many(8, () => "answered"), ...many(12, () => "too_large")]);
});

test("exponents, an odd Content-Type, a NUL in a body and brackets in a string all mean what they say", async () => {
  const own = await server.addTenant("odd");
  const contentType = 'Application/X.Odd+JSON;a="b;c" ; d=e';
  const quoted = `\\"${nested(100)}\\`;
  await own.rest("POST", `${PUT}?appSpecific=1e3`, "a\0b", { "content-type": contentType });
  await own.rest("POST", `${PUT}/batch`, `{"messages":[{"body":${JSON.stringify(quoted)},"appSpecific":1e3}]}`);

  expect(await own.drain("q")).toMatchObject([
    { body: "a\0b", appSpecific: 1000, contentType },
    { body: quoted, appSpecific: 1000 },
  ]);
});
