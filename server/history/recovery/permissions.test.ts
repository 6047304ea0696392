import { expect, test } from "vitest";
import { DEAD } from "../../../test/recovery.ts";
import { createWorld } from "../../../test/world.ts";
import { queuePermissions } from "../../identity/tenants/grants.ts";

const ORIGIN_ONLY = [{ queues: "orders", permissions: [...queuePermissions] }];
const forbidden = { code: "forbidden", detail: expect.stringContaining('"receive" permission') };

test("with rights on the origin only, every way to move a dead letter is forbidden, and no conflict", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const [id = ""] = await world.put("orders", { body: "late", ttlSeconds: 1 });
  await world.advance(2);
  const narrow = await world.withToken(ORIGIN_ONLY);
  const stranger = await world.withToken([{ queues: "other", permissions: [...queuePermissions] }]);

  for (const path of [
    `messages/${id}/redrive`,
    `messages/${id}/retry`,
    `messages/${id}/skip`,
    `queues/${DEAD}/redrive`,
  ])
    expect((await narrow.rest("POST", `/v1/${path}`)).body, path).toMatchObject({ status: 403, ...forbidden });
  expect((await narrow.api.recovery.redriveList.mutate({ ids: [id] })).refused).toEqual([
    { id, code: "forbidden", message: forbidden.detail },
  ]);

  // Whoever may not see the message learns nothing of it.
  expect((await stranger.rest("POST", `/v1/messages/${id}/redrive`)).status).toBe(404);
  expect((await stranger.api.recovery.redriveList.mutate({ ids: [id] })).refused).toMatchObject([{ code: "conflict" }]);
  expect(await world.depth(DEAD)).toBe(1);
});

test("so is a peek trigger's dead letter while the message waits in its queue, and one that has gone is a conflict", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders", processing: "peek", endpoint: { retry: { delaysSeconds: [] } } });
  world.receiver.answer(500);
  const [id = ""] = await world.put("orders", "fails");
  await world.runUntilIdle();
  const narrow = await world.withToken(ORIGIN_ONLY);
  const redrive = async () => (await narrow.rest("POST", `/v1/messages/${id}/redrive`)).body;

  expect(await redrive()).toMatchObject(forbidden);
  await world.drain(DEAD);
  expect(await redrive()).toMatchObject({ code: "conflict" });
});
