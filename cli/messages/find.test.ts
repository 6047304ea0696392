import { expect, test } from "vitest";
import { signalbox } from "../../test/command-line.ts";
import { numbered } from "../../test/recovery.ts";
import { createWorld } from "../../test/world.ts";

test("find goes on from page to page, and gives messages, refused requests and names", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.queue("shop-x7");
  const [oldest] = await world.put("orders", '{"order":"X7"}', ...numbered(249).map((n) => `x7 ${n}`));
  await world.rest("POST", "/v1/queues/missing/messages", "order x7");

  const all = await signalbox(world, "find x7 --max 300");
  const newest = await signalbox(world, "find x7 --max 1 --json");

  expect(all.stdout).toContain(`${oldest}  orders  ready  body: {"order":"X7"}\n`);
  expect(all.stdout).toMatch(/missing {2}refused with 404.*\nqueue {2}shop-x7@main\n$/);
  expect(all.stderr).toContain("Found 250 of 250 messages, and 1 refused request.");
  expect(JSON.parse(newest.stdout.split("\n")[0] ?? "")).toMatchObject({ message: { bodyStart: "x7 248" } });
  expect(newest.stderr).toContain("where it stopped");
});
