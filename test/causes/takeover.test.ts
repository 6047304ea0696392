import { expect, test } from "vitest";
import type { Server } from "../../server/main.ts";
import { kill } from "../faults.ts";
import { createWorld } from "../world.ts";

test("a call that is repeated because its worker died is explained, and no other is", async () => {
  await using world = await createWorld();
  await world.restart("web");
  await world.addProcess("worker");
  await world.webhookTrigger({ queue: "parallel" });
  await world.webhookTrigger({ queue: "serial", serialized: true });
  world.receiver.answer("hold", "hold", 200);
  const [begun] = await world.put("parallel", "begun");
  const [head, behind] = await world.put("serial", "head", "behind");
  await world.receiver.received(2);

  const { gone } = await kill(world.servers.pop() as Server);
  world.clock.advance(6000);
  await world.addProcess("worker");
  await world.receiver.received(5);
  const [later] = await world.put("parallel", "later");
  await world.runUntilIdle();
  for (const { response } of world.receiver.requests.slice(0, 2)) response.end();
  await gone;

  const doubling = async (id = "") =>
    (await world.api.tracing.timeline.query({ id })).causes.find(({ kind }) => kind === "callRepeated")?.summary;
  expect(await doubling(begun)).toMatch(
    /^It may have been processed more than once by the endpoint "parallel", because the worker that held "parallel" was lost, and another took over at \S+ and called with the same webhook-id, \S+, by which a receiver can drop repeats\.$/,
  );
  const { causes } = await world.api.tracing.timeline.query({ id: begun });
  expect(causes.map(({ summary }) => summary).join()).toContain(
    'late because the worker that held "parallel" was lost',
  );
  expect(await doubling(head)).toContain('the worker that held "serial" was lost');
  expect([await doubling(behind), await doubling(later)]).toEqual([undefined, undefined]);
});
