import { expect, test } from "vitest";
import { openInitiationQueue, triggeredQueue } from "../../../test/stand-in-monitor.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { createWorld } from "../../../test/world.ts";
import { mqtmc2 } from "./trigger-message.ts";

async function commandTrigger(tenant: TenantClient, delaysSeconds: number[], serialized = false) {
  await tenant.queue("init", { backoutThreshold: 1 });
  await tenant.queue("orders");
  await tenant.api.rules.put.mutate({
    name: "print",
    action: { type: "command", initiationQueue: "init", program: "lp", retry: { delaysSeconds } },
  });
  await tenant.api.triggers.put.mutate({ name: "print", queue: "orders", rules: ["print"], serialized });
}

/** Ends a run of each message that a monitor is given now, and gives their bodies. */
async function run(monitor: TenantClient, outcome: "succeeded" | "failed" | "stopped", output = "") {
  const messages = await monitor.receive("init");
  for (const { receipt } of messages)
    await monitor.api.triggering.runEnded.mutate({ name: "init", receipt, host: "h", outcome, exitCode: 3, output });
  return messages.map(({ body }) => body);
}

test("a command is retried by its own policy and then dead-lettered; an absent or stopped monitor costs no attempt", async () => {
  await using world = await createWorld();
  await commandTrigger(world, [10, 10]);
  const monitor = await world.withToken([{ queues: "init", permissions: ["receive"] }]);
  const [id] = await world.put("orders", "one");
  await world.advance(86_400);
  expect(await world.depth("orders")).toBe(1);
  expect((await world.api.triggering.monitors.query({})).unmonitored).toMatchObject([
    { triggers: ["print"], waiting: 1 },
  ]);

  expect(await run(monitor, "stopped")).toEqual(["one"]);
  for (let attempt = 0; attempt < 3; attempt++) {
    expect(await run(monitor, "failed", "out of\0paper")).toEqual(["one"]);
    expect(await run(monitor, "failed")).toEqual([]);
    await world.advance(11);
  }

  expect(await world.drain("SYSTEM.DEAD.LETTER")).toMatchObject([
    { body: "one", deadLetter: { reason: "retriesExhausted", detail: '"lp" exited with code 3 on h.' } },
  ]);
  const { events } = (await world.rest("GET", `/v1/messages/${id}/timeline`)).body;
  expect(events).toContainEqual(expect.objectContaining({ type: "runEnded", number: 4, output: "out of\uFFFDpaper" }));
});

test("commands from a serialized trigger run one at a time, in order, retries included", async () => {
  await using world = await createWorld();
  await commandTrigger(world, [10], true);
  await world.put("orders", "one", "two");
  await world.runUntilIdle();

  expect(await run(world, "failed")).toEqual(["one"]);
  expect(await run(world, "succeeded")).toEqual([]);
  await world.advance(11);

  expect(await run(world, "succeeded")).toEqual(["one"]);
  await world.runUntilIdle();
  expect(await run(world, "succeeded")).toEqual(["two"]);
});

test("a failed process that nothing would fire again is dead-lettered, and a second report is refused", async () => {
  await using world = await createWorld();
  await triggeredQueue(world, { type: "every" });
  await openInitiationQueue(world);
  await world.put("jobs", "one");
  const [message] = await world.receive("init");
  const report = { receipt: message?.receipt, host: "h", outcome: "refused" };

  await world.rest("POST", "/v1/queues/init/runs/end", report);

  expect(await world.drain("SYSTEM.DEAD.LETTER")).toMatchObject([
    { id: message?.id, deadLetter: { reason: "undeliverable" } },
  ]);
  expect((await world.rest("POST", "/v1/queues/init/runs/end", report)).body.code).toBe("stale_receipt");
});

test("MQTMC2 has its fields at fixed byte offsets, whatever they hold", () => {
  const message = { manager: "QM1", queue: "Q".repeat(60), process: "P", type: "first", count: 1 } as const;
  const bytes = Buffer.from(
    mqtmc2({ ...message, triggerData: "€".repeat(30), userData: "U", environmentData: "E" }, "/bin/app"),
  );
  const offsets = [0, 4, 8, 56, 104, 168, 172, 428, 556, 684, 732];

  expect(bytes).toHaveLength(732);
  expect(offsets.slice(1).map((end, index) => bytes.toString("utf8", offsets[index], end).trimEnd())).toEqual([
    ...["TMC", "   2", "Q".repeat(48), "P", "€".repeat(21), "", "/bin/app", "E", "U", "QM1"],
  ]);
});
