import { afterAll, beforeAll, expect, test } from "vitest";
import { numbered, peekBodies } from "../../../test/recovery.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { createWorld, type World } from "../../../test/world.ts";

let world: World;
let tenants = 0;
beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

async function newTenant(): Promise<TenantClient> {
  const tenant = await world.addTenant(`shop${tenants++}`);
  await tenant.queue("orders");
  return tenant;
}

type Search = Parameters<TenantClient["api"]["browsing"]["search"]["query"]>[0];
const search = (client: TenantClient, input: Search) => client.api.browsing.search.query({ bodies: false, ...input });
const idsOf = async (client: TenantClient, text: string) =>
  (await search(client, { text })).messages.map(({ id }) => id);

/** A search sends the last message of its walk whatever it holds, so one is put first to keep the others off that spot. */
const putOldest = (tenant: TenantClient) => tenant.put("orders", "");

test("text is found in a body, a key or a header, the newest first, with the part that matched", async () => {
  const tenant = await newTenant();
  await putOldest(tenant);
  const ids = await tenant.put(
    "orders",
    `{"note":"${"x".repeat(50)}",\n  "order": 1001}`,
    { body: "a", label: "Order 1001" },
    { body: "b", correlationId: "c-1001" },
    { body: "c", group: "1001" },
    { body: "d", headers: { "X-Order": "no. 1001" } },
    { body: "e", idempotencyKey: "1001" },
    "1002",
  );
  await tenant.ack("orders", ...(await tenant.receive("orders", { max: 3 })));

  const { body } = await tenant.rest("GET", "/v1/messages?text=1001");

  expect(body).toMatchObject({ nextCursor: null, examined: 8 });
  expect(body.messages).toMatchObject([
    { id: ids[5], match: { in: "idempotencyKey", text: "1001" } },
    { match: { in: "header", header: "x-order", before: "no. " } },
    { match: { in: "group" } },
    { match: { in: "correlationId" } },
    { match: { in: "label" }, state: "consumed" },
    { id: ids[0], match: { in: "body", before: '…xxxxxxxxxx", "order": ', text: "1001", after: "}" } },
  ]);
  expect(await peekBodies(tenant, "orders", { text: "1001" })).toEqual(["b", "c", "d", "e"]);
  expect(await peekBodies(tenant, "orders", { text: "1001", filter: "text == 'c'" })).toEqual(["c"]);
  expect(await idsOf(tenant, `POST /hook webhook-id: ${ids[6]}_2 failed`)).toEqual([ids[6]]);
  expect(await tenant.rest("GET", "/v1/messages?text=%20")).toMatchObject({ status: 400, body: { field: "text" } });
});

const utf16 = (text: string): Buffer => Buffer.from(text, "utf16le");
const latin1 = (text: string): Buffer => Buffer.from(text, "latin1");
const FORM = "application/x-www-form-urlencoded";

const SPELLINGS: [kind: string, text: string, body: string | Buffer, contentType?: string][] = [
  ["another case", "jane DOE", "Jane Doe"],
  ["another case outside ASCII", "MÜLLER", "Müller"],
  ["Cyrillic", "заказ номер семь 7", "ЗАКАЗ НОМЕР СЕМЬ 7"],
  ["a final sigma", "ΟΔΌΣ", "οδός"],
  ["Turkish i", "istanbul ısparta", "İstanbul ISPARTA"],
  ["accents apart", "Crème brûlée", "Crème brûlée".normalize("NFD")],
  ["accents apart in what is typed", "José".normalize("NFD"), "José"],
  ["Hangul apart", "주문", "주문".normalize("NFD")],
  ["other spaces", "pay by  Friday", "pay\u00a0by\r\n\tFriday"],
  ["signs of patterns", "(a+b)*[c]%_\\d", "x(a+b)*[c]%_\\d"],
  ["JSON's \\u", "Zoë 🎁 東京", String.raw`"Zo\u00EB \ud83c\udf81 \u6771\u4eac"`],
  ["JSON's \\u for ASCII", "A7x", String.raw`"\u0041\u0037x"`],
  ["JSON's short escapes", 'a+b/c "d" e', String.raw`"a+b\/c \"d\"\ne"`],
  ["a form", "Renée Roy <r@x.example>", "to=Ren%C3%A9e+Roy%20%3Cr%40x.example%3E", FORM],
  ["a form in a charset", "Björn", "name=Bj%F6rn", `${FORM}; charset=iso-8859-1`],
  ["JSON in a form", "Åse/Ek", `payload=${encodeURIComponent(String.raw`{"n":"\u00c5se\/Ek"}`)}`, FORM],
  ["XML's escapes", "Søn & Dæ's", "<n>S&#248;n &amp; D&#xE6;&apos;s</n>"],
  ["XML's escapes for ASCII", "Q9z", "<n>&#81;&#57;z</n>"],
  ["XML in JSON", "R&D", String.raw`"\u003cn\u003eR\u0026amp;D"`],
  ["UTF-16 with a mark", "wide 4711", utf16("\ufeffwide 4711")],
  ["UTF-16, big end first", "große 4712", utf16("\ufeffgroße 4712").swap16()],
  ["UTF-16 by its content type", "wide 4713", utf16("wide 4713"), "text/plain; charset=UTF-16LE"],
  ["a declared charset", "köln", latin1("Köln"), 'text/plain; charset="windows-1252"'],
  ["Shift JIS", "注文", Buffer.from("928d95b6", "hex"), "text/plain;charset=shift_jis"],
  ["XML's own charset", "Genève", latin1('<?xml version="1.0" encoding="ISO-8859-1"?><n>Genève</n>')],
  ["bytes that are not text", "ref-88", latin1("\x00\xff\xd8REF-88\x00\x80")],
  ["a large body", "far end", `${"filler ".repeat(20_000)}far%20end`],
];

test("text is found however the body writes it", async () => {
  const tenant = await newTenant();
  await putOldest(tenant);
  const missed: string[] = [];
  for (const [kind, text, body, type = "application/json"] of SPELLINGS) {
    const { id } = (await tenant.rest("POST", "/v1/queues/orders/messages", body, { "content-type": type })).body;
    if ((await idsOf(tenant, text)).join() !== id) missed.push(kind);
  }

  expect(missed).toEqual([]);
  expect(await idsOf(tenant, "jane.doe")).toEqual([]);
  expect(await idsOf(tenant, "application/json")).toEqual([]);
});

test("a page looks at a bounded number of messages and of bytes, and says how far it came", async () => {
  const tenant = await newTenant();
  const [needle] = await tenant.put("orders", "needle");
  for (const _ of numbered(5)) await tenant.rest("POST", "/v1/queues/orders/messages", "x".repeat(4 * 2 ** 20));
  for (const _ of numbered(10)) await tenant.put("orders", ...numbered(1000));

  const pages = [await search(tenant, { text: "needle" })];
  for (let cursor = pages[0]?.nextCursor; cursor; cursor = pages.at(-1)?.nextCursor)
    pages.push(await search(tenant, { text: "needle", cursor }));

  expect(pages).toMatchObject([
    { examined: 10_000, messages: [], searchedTo: new Date(world.clock.now()).toISOString() },
    { examined: 4, messages: [] },
    { examined: 2, messages: [{ id: needle }] },
  ]);
  const first = await search(tenant, { text: "999", limit: 7 });
  const second = await search(tenant, { text: "999", limit: 7, cursor: first.nextCursor });
  expect(new Set([...first.messages, ...second.messages].map(({ id }) => id)).size).toBe(10);
});

test("a token finds nothing of other queues, and its cursor does not stop at their messages", async () => {
  await world.queue("mine");
  await world.queue("secret");
  const [older] = await world.put("mine", "salary 1");
  await world.put("secret", "salary 2", { body: "x", idempotencyKey: "salary" });
  const [newer] = await world.put("mine", "salary 3");
  const narrow = await world.withToken([{ queues: "mine", permissions: ["peek"] }]);

  expect(await idsOf(narrow, "salary")).toEqual([newer, older]);
  expect((await search(narrow, { text: "salary", limit: 1 })).nextCursor).toBe(`message.${newer?.slice(4)}`);
  expect(await idsOf(await newTenant(), "salary")).toEqual([]);
});

test("an erased message is not found by anything that it held, and is listed as erased", async () => {
  const tenant = await newTenant();
  const held = { body: "ann", label: "ann", group: "ann", headers: { who: "ann" }, idempotencyKey: "ann" };
  const [id] = await tenant.put("orders", held);
  await tenant.drain("orders");
  expect(await idsOf(tenant, "ann")).toEqual([id]);

  await tenant.rest("POST", "/v1/messages/erase", { id });

  expect(await idsOf(tenant, "ann")).toEqual([]);
  expect((await search(tenant, { previews: true })).messages).toMatchObject([{ id, state: "erased", preview: "" }]);
});

test("a purge by text takes only the messages that have it", async () => {
  const tenant = await newTenant();
  await tenant.put("orders", "keep", "a TEST order", "keep too");

  await tenant.api.recovery.purge.mutate({ name: "orders", text: "test order" });

  expect(await peekBodies(tenant, "orders")).toEqual(["keep", "keep too"]);
});

test("a preview is the start of the body as one line, and absent for bytes that are not text", async () => {
  const tenant = await newTenant();
  for (const body of ['{\n  "a": 1\n}', utf16("\ufeffwide"), "€".repeat(300), Buffer.from([0x89, 0x50, 0x00, 0x1a])])
    await tenant.rest("POST", "/v1/queues/orders/messages", body);

  const { messages } = await search(tenant, { previews: true });

  expect(messages.map(({ preview }) => preview)).toEqual([undefined, `${"€".repeat(160)}…`, "wide", '{ "a": 1 }']);
});
