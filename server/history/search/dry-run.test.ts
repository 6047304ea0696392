import { expect, test } from "vitest";
import { numbered, peekAll } from "../../../test/recovery.ts";
import { createWorld } from "../../../test/world.ts";

test("a dry run tries the newest messages, whether they wait or have left, and none that was erased", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders", conditions: ["json >= 20"] });
  const ids = [...(await world.put("orders", ...numbered(20))), ...(await world.put("orders", ...numbered(10, 20)))];
  await world.advance(1);
  const tryLast = (last: number) =>
    world.api.rules.dryRun.mutate({ name: "orders", conditions: ["false"], queue: "orders", last });
  const newest = async (last: number) => (await tryLast(last)).results.map(({ id }) => id);

  expect(await newest(20)).toEqual(ids.slice(-20).reverse());
  expect((await tryLast(20)).changed).toBe(10);

  // The old ones now leave last.
  await world.drain("orders");
  expect(await newest(5)).toEqual(ids.slice(-5).reverse());

  const erased = ids.pop();
  await world.rest("POST", "/v1/messages/erase", { id: erased });
  expect(await peekAll(world, "orders", { state: "erased" })).toMatchObject([{ id: erased }]);
  expect(await peekAll(world, "orders", { state: "consumed" })).toHaveLength(29);
  expect(await newest(5)).toEqual(ids.slice(-5).reverse());
});
