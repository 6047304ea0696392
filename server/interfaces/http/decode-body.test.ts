import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { encoders } from "../../../test/codings.ts";
import { expectProblem, MiB, x } from "../../../test/limit-checks.ts";
import { createWorld } from "../../../test/world.ts";

const PUT = "/v1/queues/orders/messages";
const coded = (name: string) => ({ "content-type": "application/json", "content-encoding": name });
const { gzip } = encoders;

test("a compressed put is matched by its content, and delivered plain", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders", conditions: ["json.total > 100"], unmatched: "discard" });

  for (const [name, encode] of Object.entries(encoders))
    expect((await world.rest("POST", PUT, encode('{"total":250}'), coded(name))).status).toBe(201);
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(Array(4).fill('{"total":250}'));
  expect(JSON.stringify(world.receiver.requests.map(({ headers }) => headers))).not.toContain("encoding");
});

test("REST and tRPC take compressed bodies too, small and large", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const bodies = ["small", x(MiB), randomBytes(MiB).toString("hex")];

  for (const body of bodies) {
    const batch = gzip(JSON.stringify({ name: "orders", messages: [{ body }] }));
    await world.rest("POST", `${PUT}/batch`, batch, coded("gzip"));
    await world.rest("POST", "/trpc/queues.send", batch, coded("gzip"));
  }

  expect((await world.drain("orders")).map(({ body }) => body)).toEqual(bodies.flatMap((body) => [body, body]));
});

test("a route's limit holds for the decoded size, and a body that cannot be decoded is refused with the cause", async () => {
  await using world = await createWorld();
  await world.queue("orders");

  expect((await world.rest("POST", PUT, gzip(x(4 * MiB)), coded("gzip"))).status).toBe(201);
  expectProblem(await world.rest("POST", PUT, gzip(x(4 * MiB + 1)), coded("gzip")), "too_large", /4 MiB/);
  expectProblem(await world.rest("POST", "/api/auth/sign-out", gzip(x(20_000)), coded("gzip")), "too_large", /16 KiB/);
  expectProblem(await world.rest("POST", PUT, "{}", coded("gzip")), "invalid_request", /not compressed as "gzip"/);
  const unknown = await world.rest("POST", PUT, "{}", coded("compress"));
  expectProblem(unknown, "unsupported_media_type", /"compress" is not supported/);
  expect([unknown.status, unknown.headers.get("accept-encoding")]).toEqual([415, "gzip, deflate, br, zstd"]);
  expect(await world.depth("orders")).toBe(1);
});

test("a compressed response becomes a plain reply, and is readable in a test call", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders" });
  await world.queue("replies");
  await world.api.rules.put.mutate({ name: "orders", action: { type: "webhook", endpoint: "orders", reply: true } });
  const headers = { "content-encoding": "gzip", "content-type": "text/plain; charset=iso-8859-1" };
  const body = Buffer.from("Köln", "latin1");
  world.receiver.respond = () => ({ status: 200, headers, body: gzip(body) });

  await world.put("orders", { body: "where?", replyTo: "replies" });
  await world.runUntilIdle();

  expect(await world.drain("replies")).toMatchObject([{ bodyBase64: body.toString("base64") }]);
  expect((await world.rest("POST", "/v1/endpoints/orders/test")).body.response).toBe("Köln");
});
