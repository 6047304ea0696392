import { expect, test } from "vitest";
import { expectProblem } from "../../../test/limit-checks.ts";
import { createWorld } from "../../../test/world.ts";

const PUT = "/v1/queues/orders/messages";

test("a header is read as its sender wrote it, in UTF-8 or in Latin-1", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  // `fetch` sends each character as one byte.
  const inUtf8 = Buffer.from("José").toString("latin1");

  await world.rest("POST", PUT, "x", { "signalbox-header-who": inUtf8, "idempotency-key": inUtf8 });
  await world.rest("POST", PUT, "x", { "signalbox-header-who": "José" });
  await world.put("orders", { body: "x", idempotencyKey: "José" });

  expect((await world.drain("orders")).map(({ headers }) => headers)).toEqual([{ who: "José" }, { who: "José" }]);
});

test("a JSON request that is not UTF-8 is refused with its line, unless it names its charset", async () => {
  await using world = await createWorld();
  const body = Buffer.from('{\n"description": "Köln"}', "latin1");
  const put = (type: string) => world.rest("PUT", "/v1/queues/orders", body, { "content-type": type });

  expectProblem(await put("application/json"), "invalid_request", /Line 2 .* not valid UTF-8/);
  expect((await put("application/json; charset=windows-1252")).body.description).toBe("Köln");
});

test("near names are given only to a caller who may list the tenant's objects", async () => {
  await using world = await createWorld();
  await world.queue("orders-secret");
  const narrow = await world.withToken([
    { queues: "orders-secre", permissions: ["send", "peek", "receive", "manage"] },
  ]);
  const path = "/v1/queues/orders-secre";
  const refusals = (client) =>
    Promise.all([
      ...[
        client.rest("POST", `${path}/messages`, "x"),
        client.rest("POST", `${path}/receive`),
        client.rest("GET", path),
        client.rest("DELETE", path),
        client.rest("PUT", "/v1/triggers/t", { queue: "orders-secre", rules: [] }),
      ].map((answer) => answer.then(({ body }) => body.detail)),
      client.put("orders-secre", "x").catch(({ message }) => message),
    ]);

  const missing = 'There is no queue "orders-secre".';
  expect(await refusals(narrow)).toEqual(Array(6).fill(missing));
  expect(await refusals(world)).toEqual(Array(6).fill(`${missing} Did you mean "orders-secret"?`));
});
