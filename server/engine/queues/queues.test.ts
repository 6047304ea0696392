import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";

test("PATCH changes only what it names, and PUT resets the rest but keeps the messages", async () => {
  await using world = await createWorld();
  await world.rest("PUT", "/v1/queues/q", { maxDepth: 7, journal: true, triggering: { type: "depth", depth: 5 } });
  await world.put("q", "x");

  const patched = await world.rest("PATCH", "/v1/queues/q", { journal: false, triggering: { enabled: false } });
  const replaced = await world.rest("PUT", "/v1/queues/q");

  expect(patched.body).toMatchObject({
    maxDepth: 7,
    journal: false,
    triggering: { enabled: false, type: "depth", depth: 5 },
  });
  expect(replaced.body).toMatchObject({ maxDepth: 5_000_000, triggering: null, depth: 1 });
});

test("a queue that holds messages, and a system queue, cannot be deleted", async () => {
  await using world = await createWorld();
  await world.queue("q");
  await world.put("q", "x");

  expect(await world.rest("DELETE", "/v1/queues/q")).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining("1 message") },
  });
  expect((await world.rest("PUT", "/v1/queues/q", { type: "alias", target: "other" })).status).toBe(409);
  expect((await world.rest("DELETE", "/v1/queues/SYSTEM.JOURNAL")).status).toBe(409);
  await world.drain("q");
  expect((await world.rest("DELETE", "/v1/queues/q")).status).toBe(200);
  expect((await world.rest("GET", "/v1/queues/q")).status).toBe(404);
});

test("names keep their case, and the list pages by cursor with the system queues last", async () => {
  await using world = await createWorld();
  for (const name of ["b", "a", "A"]) await world.queue(name);

  const first = await world.rest("GET", "/v1/queues?limit=2");
  const second = await world.rest("GET", `/v1/queues?cursor=${encodeURIComponent(first.body.nextCursor)}`);

  expect([...first.body.queues, ...second.body.queues].map(({ name }) => name)).toEqual([
    ...["A", "a", "b"],
    ...["SYSTEM.CHANNEL.INITQ", "SYSTEM.DEAD.LETTER", "SYSTEM.DEFAULT.INITIATION.QUEUE", "SYSTEM.JOURNAL"],
  ]);
  expect(second.body.nextCursor).toBeNull();
});

test("settings read the same with a byte order mark, or as UTF-16", async () => {
  await using world = await createWorld();
  const json = '\uFEFF{\r\n\t"description": "Orléans"\r\n}\r\n';

  for (const encoding of ["utf8", "utf16le"]) {
    expect((await world.rest("PUT", `/v1/queues/${encoding}`, Buffer.from(json, encoding))).body.description).toBe(
      "Orléans",
    );
  }
});

test("base64 that would be decoded only in part is refused, and base64 in lines is taken", async () => {
  await using world = await createWorld();
  await world.queue("q");
  const send = (bodyBase64: string) =>
    world.rest("POST", "/v1/queues/q/messages/batch", { messages: [{ bodyBase64 }] });

  expect((await send("QQ==\nQg==")).status).toBe(400);
  expect((await send("QUJD\r\nRA==\r\n")).status).toBe(201);
});

test("an alias shows its target's figures only to a token that may peek the target", async () => {
  await using world = await createWorld();
  await world.queue("payroll");
  await world.put("payroll", "x");
  const sender = await world.withToken([
    { queues: "mine", permissions: ["manage", "peek"] },
    { queues: "payroll", permissions: ["send"] },
  ]);

  const made = await sender.api.queues.put.mutate({ name: "mine", type: "alias", target: "payroll" });

  const nothing = { depth: 0, oldestAt: null, totals: { arrived: 0 } };
  expect(made).toMatchObject(nothing);
  expect((await sender.api.queues.list.query({})).queues).toMatchObject([nothing]);
  expect((await world.api.queues.get.query({ name: "mine" })).depth).toBe(1);
});
