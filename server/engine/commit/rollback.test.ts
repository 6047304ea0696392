import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";
import { putMessages } from "../messages/put-messages.ts";
import { slot } from "../messages/slot.ts";
import type { Ledger } from "./ledger.ts";

test.each(["state", "effect"])("an operation that throws after a change of %s leaves nothing", async (what) => {
  await using world = await createWorld();
  await world.queue("q");
  await world.runUntilIdle();
  const { committer, catalogs } = world.services;
  const queue = catalogs.cached(world.scope.tenantId).get("queue", { name: "q", manager: "main" });
  const commit = <T>(apply: (ledger: Ledger) => T) =>
    committer.commit({ tenantId: queue.tenantId, queueId: queue.id, apply });
  const note = slot<string>("note");
  let effects = 0;

  const failing = commit((ledger) => {
    if (what === "state") note.set(ledger, queue, "kept");
    else ledger.afterCommit(() => effects++);
    throw new Error("half-way");
  });
  await Promise.all([
    expect(failing).rejects.toThrow("half-way"),
    putMessages(world.services, world.scope, queue, [{ body: Buffer.from("x") }]),
  ]);

  expect([await commit((ledger) => note.get(ledger.state(queue))), effects]).toEqual([undefined, 0]);
});
