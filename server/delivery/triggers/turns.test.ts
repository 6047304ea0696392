import { expect, test } from "vitest";
import { Turns } from "./turns.ts";

/** A pass whose rules use up the slice. */
function hog(turns) {
  return turns.run({ tenantId: 1, queueId: 1 }, async () => {
    while (!turns.overrun);
  });
}

test("once a slice is used up, tenants take turns, and so do a tenant's queues, each in its own order", async () => {
  const turns = new Turns();
  const begun = [];
  const pass = (tenantId, queueId, name) => turns.run({ tenantId, queueId }, async () => void begun.push(name));

  const all = [hog(turns), pass(1, 1, "a1"), pass(1, 1, "a2"), pass(1, 1, "a3"), pass(1, 2, "b1"), pass(2, 3, "c1")];
  expect(begun).toEqual([]);
  await Promise.all(all);

  expect(begun).toEqual(["a1", "c1", "b1", "a2", "a3"]);
});

test("a pass that has overrun lets the event loop turn before it goes on, ahead of its queue's next pass", async () => {
  const turns = new Turns();
  const order = [];
  const queue = { tenantId: 1, queueId: 1 };
  setImmediate(() => order.push("other work"));

  await Promise.all([
    hog(turns),
    turns.run(queue, async () => void order.push("next pass")),
    turns.pause(queue).then(() => order.push("paused pass")),
  ]);

  expect(order).toEqual(["other work", "paused pass", "next pass"]);
});
