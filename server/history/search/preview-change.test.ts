import { afterAll, beforeAll, expect, test } from "vitest";
import { numbered, peekAll } from "../../../test/recovery.ts";
import { createWorld, type World } from "../../../test/world.ts";

let world: World;
beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

type Change = Parameters<World["api"]["browsing"]["previewChange"]["mutate"]>[0];
const preview = async (change: Change) => (await world.api.browsing.previewChange.mutate(change)).queues;
const statesIn = async (queue: string) => (await peekAll(world, queue, { state: "any" })).map((it) => it.state).sort();

test("an edit of a rule is counted on the unmatched messages, and saving it does just that", async () => {
  await world.webhookTrigger({ queue: "edited", conditions: ["false"] });
  await world.put("edited", '{"n":1}', '{"n":2}', '{"n":3}', '{"n":"x"}');
  await world.runUntilIdle();
  const rule = { name: "edited", conditions: ["int(json.n) > 1"] };

  expect(await preview({ rule: { name: "edited", description: "Only words" } })).toEqual([]);
  expect(await preview({ rule })).toEqual([
    { queue: "edited", manager: "main", waiting: 4, tried: 4, exact: true, sent: 2, discarded: 0, deadLettered: 1 },
  ]);
  expect((await world.api.rules.get.query({ name: "edited" })).version).toBe(1);

  await world.api.rules.patch.mutate(rule);
  await world.runUntilIdle();
  expect(await statesIn("edited")).toEqual(["consumed", "consumed", "deadLettered", "unmatched"]);
});

test("a new trigger with no rule counts all that it would discard or dead-letter, but not what a reader has", async () => {
  await world.queue("backlog");
  await world.put("backlog", ...numbered(4));
  await world.receive("backlog", { max: 1 });
  const trigger = { name: "backlog", queue: "backlog" };

  expect(await preview({ trigger })).toMatchObject([{ sent: 0, discarded: 0, deadLettered: 0 }]);
  expect(await preview({ trigger: { ...trigger, unmatched: "deadLetter" } })).toMatchObject([{ deadLettered: 3 }]);
  expect(await preview({ trigger: { ...trigger, unmatched: "discard", enabled: false } })).toEqual([]);
  expect(await preview({ trigger: { ...trigger, unmatched: "discard" } })).toMatchObject([{ discarded: 3 }]);

  await world.api.triggers.put.mutate({ ...trigger, unmatched: "discard" });
  await world.runUntilIdle();
  expect(await statesIn("backlog")).toEqual(["discarded", "discarded", "discarded", "leased"]);
});

test("enabling a trigger and attaching a rule are counted, without the messages that it has acted on", async () => {
  await world.webhookTrigger({ queue: "peeked", processing: "peek", conditions: ["json < 2"], enabled: false });
  await world.api.rules.put.mutate({ name: "all", action: { type: "webhook", endpoint: "peeked" } });
  await world.put("peeked", ...numbered(5));

  expect(await preview({ trigger: { name: "peeked", enabled: true } })).toMatchObject([{ sent: 2 }]);
  await world.api.triggers.patch.mutate({ name: "peeked", enabled: true });
  await world.runUntilIdle();
  expect(await preview({ trigger: { name: "peeked", rules: ["peeked", "all"] } })).toMatchObject([{ sent: 3 }]);
});

test("disabling a trigger counts the messages that another one would then discard", async () => {
  await world.webhookTrigger({ queue: "shared", endpoint: { paused: true } });
  await world.api.triggers.put.mutate({ name: "sweeper", queue: "shared", unmatched: "discard" });
  await world.put("shared", "one", "two");
  await world.runUntilIdle();
  const trigger = { name: "shared", enabled: false };

  expect(await preview({ trigger })).toMatchObject([{ discarded: 2 }]);
  await world.api.triggers.patch.mutate(trigger);
  await world.runUntilIdle();
  expect(await statesIn("shared")).toEqual(["discarded", "discarded"]);
});

test("a count stops at 100,000 verdicts, and says that it is the least", async () => {
  await world.queue("deep");
  await world.put("deep", ...numbered(300));
  const names = numbered(400).map((n) => `never${n}`);
  const action = { type: "forward", queues: ["deep"] };
  const rules = names.map((name) => ({ name, conditions: ["false"], action }));
  await world.api.configuration.import.mutate({ file: JSON.stringify({ version: 1, rules }) });

  expect(await preview({ trigger: { name: "deep", queue: "deep", unmatched: "discard", rules: names } })).toMatchObject(
    [{ waiting: 300, tried: 250, discarded: 250, exact: false }],
  );
});

test("a change that could not be saved is refused in the same way", async () => {
  await world.queue("guarded");
  const narrow = await world.withToken([{ queues: "other", permissions: ["manage", "peek", "receive"] }]);
  const ask = (client: Pick<World, "rest">, change: Change) =>
    client.rest("POST", "/v1/messages/preview-change", change);

  expect((await ask(narrow, { trigger: { name: "new", queue: "guarded" } })).status).toBe(403);
  expect((await ask(narrow, { rule: { name: "new" } })).status).toBe(403);
  expect(await ask(world, { trigger: { name: "new" } })).toMatchObject({ status: 400, body: { field: "queue" } });
});

test("a save that brings its count is refused once clearly more would be discarded, and not for a trickle", async () => {
  await world.queue("live");
  await world.put("live", ...numbered(3));
  const trigger = { name: "live", queue: "live", unmatched: "discard" as const };
  const count = async () => (await world.api.browsing.previewChange.mutate({ trigger })).preview;
  const stale = await count();
  await world.put("live", ...numbered(30));

  expect(await world.rest("PUT", "/v1/triggers/live", { ...trigger, name: undefined, preview: stale })).toMatchObject({
    status: 409,
    body: {
      field: "preview",
      detail: expect.stringContaining('on "live" that would be discarded have gone from 3 to 33'),
    },
  });
  expect((await world.rest("GET", "/v1/triggers/live")).status).toBe(404);

  const preview = await count();
  await world.put("live", "a", "b");
  expect(await world.api.triggers.put.mutate({ ...trigger, preview })).toMatchObject({ unmatched: "discard" });
});

test("every way to change a rule or a trigger is bound to its count", async () => {
  const name = "bound";
  const { rules, triggers, browsing } = world.api;
  await world.webhookTrigger({ queue: name, conditions: ["true"] });
  const { action } = await rules.patch.mutate({ name, conditions: ["false"] });
  const id = (await rules.changes.query({ name })).changes[0]?.id ?? "";
  const rule = { name, conditions: ["true"] };
  const { preview } = await browsing.previewChange.mutate({ rule });
  await world.put(name, ...numbered(20));
  await world.runUntilIdle();

  for (const save of [
    () => rules.put.mutate({ ...rule, action, preview }),
    () => rules.patch.mutate({ ...rule, preview }),
    () => rules.rollback.mutate({ name, version: 1, preview }),
    () => rules.putBack.mutate({ name, id, preview }),
    () => triggers.patch.mutate({ name, unmatched: "deadLetter", preview }),
  ])
    await expect(save()).rejects.toThrow("from 0 to 20 since you last looked");
});
