import { expect, test } from "vitest";
import { createWorld, type World } from "../../../test/world.ts";
import { DEAD_LETTER_QUEUE } from "../../catalog/names.ts";

async function commandTrigger(world: World, trigger: object = {}): Promise<void> {
  for (const name of ["q", "init", "done"]) await world.queue(name, { backoutThreshold: 2 });
  const run = { type: "command", initiationQueue: "init", program: "work", retry: { delaysSeconds: [10] } } as const;
  await world.api.rules.put.mutate({ name: "run", action: run });
  await world.api.rules.put.mutate({ name: "copy", action: { type: "forward", queues: ["done"] } });
  await world.api.triggers.put.mutate({ name: "t", queue: "q", rules: ["run"], ...trigger });
}

/** As a monitor: takes the commands that wait, and gives for each a way to end its run. */
async function take(world: World) {
  await world.runUntilIdle();
  return (await world.receive("init", { leaseSeconds: 3600 })).map(({ body, receipt }) => ({
    body,
    async exit(exitCode: number) {
      const outcome = exitCode === 0 ? "succeeded" : "failed";
      await world.api.triggering.runEnded.mutate({ name: "init", receipt, host: "test", outcome, exitCode });
      await world.runUntilIdle();
    },
  }));
}

const depths = (world: World) => Promise.all(["q", "init", "done", DEAD_LETTER_QUEUE].map((name) => world.depth(name)));

test("a message stays until its command's program has exited with 0, and says what it waits for", async () => {
  await using world = await createWorld();
  await commandTrigger(world);
  const [id] = await world.put("q", "job");
  const [run] = await take(world);

  const { waiting } = await world.api.tracing.timeline.query({ id });
  expect(waiting.find(({ queue }) => queue === "q")).toMatchObject({ cause: "command" });
  expect(await depths(world)).toEqual([1, 1, 0, 0]);
  await run.exit(0);

  expect(await depths(world)).toEqual([0, 0, 0, 0]);
});

test("a command that keeps failing dead-letters the message itself, and a redrive runs it again", async () => {
  await using world = await createWorld();
  await commandTrigger(world);
  const [id] = await world.put("q", "job");

  await (await take(world))[0].exit(3);
  await world.advance(12);
  await (await take(world))[0].exit(3);
  const { messages } = await world.api.browsing.peek.query({ name: DEAD_LETTER_QUEUE });
  expect(messages).toMatchObject([{ id, deadLetter: { reason: "retriesExhausted", queue: "q" } }]);
  await world.api.recovery.redrive.mutate({ id });
  await (await take(world))[0].exit(0);

  expect(await depths(world)).toEqual([0, 0, 0, 0]);
});

test("a transaction stays open while its command runs, and a failure commits none of its forwards", async () => {
  await using world = await createWorld();
  await commandTrigger(world, { processing: "transactional", rules: ["copy", "run"] });
  await world.put("q", "first", "second");

  const runs = await take(world);
  expect([runs.map(({ body }) => body), await depths(world)]).toEqual([["first"], [2, 1, 0, 0]]);
  await runs[0].exit(3);
  expect(await depths(world)).toEqual([2, 0, 0, 0]);
  await world.advance(12);
  await (await take(world))[0].exit(0);
  expect(await depths(world)).toEqual([1, 1, 1, 0]);

  await (await take(world))[0].exit(3);
  await world.advance(12);
  await (await take(world))[0].exit(3);
  expect(await depths(world)).toEqual([0, 0, 1, 1]);
});

test("a program that is running decides the outcome through expiry and disabling, and one that is not is withdrawn", async () => {
  await using world = await createWorld();
  await commandTrigger(world);
  await world.put("q", { body: "running", ttlSeconds: 5 });
  const [run] = await take(world);
  await world.put("q", { body: "expires", ttlSeconds: 5 }, "given back");

  await world.advance(6);
  await world.api.triggers.patch.mutate({ name: "t", enabled: false });
  await world.runUntilIdle();
  await run.exit(0);

  expect((await world.drain("q")).map(({ body }) => body)).toEqual(["given back"]);
  expect(await world.drain(DEAD_LETTER_QUEUE)).toMatchObject([{ body: "expires", deadLetter: { reason: "expired" } }]);
  expect(await depths(world)).toEqual([0, 0, 0, 0]);
});

test("a retry that is due behind a running command rests until the command has ended", async () => {
  await using world = await createWorld();
  await commandTrigger(world);
  await world.webhookTrigger({ queue: "q", name: "hook", enabled: false });
  await world.api.triggers.patch.mutate({ name: "t", rules: ["run", "hook"] });
  world.receiver.answer(500);
  await world.put("q", "job");
  const [run] = await take(world);

  await world.api.triggers.patch.mutate({ name: "t", serialized: true });
  await world.advance(10);
  expect(world.receiver.bodies).toEqual(["job"]);
  await run.exit(0);

  expect([world.receiver.bodies, await depths(world)]).toEqual([
    ["job", "job"],
    [0, 0, 0, 0],
  ]);
});

test("purging a message withdraws its command, and purging a command fails its message", async () => {
  await using world = await createWorld();
  await commandTrigger(world);

  for (const name of ["q", "init"]) {
    await world.put("q", `purged in ${name}`);
    await world.runUntilIdle();
    await world.api.recovery.purge.mutate({ name });
    await world.runUntilIdle();
  }

  expect(await depths(world)).toEqual([0, 0, 0, 1]);
  expect((await world.drain(DEAD_LETTER_QUEUE))[0].body).toBe("purged in init");
});
