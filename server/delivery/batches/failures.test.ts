import { expect, test } from "vitest";
import { batchesAt, batchTrigger, itemsOf, naming } from "../../../test/batches.ts";
import { everyRow } from "../../../test/every-row.ts";
import { numbered } from "../../../test/webhook-checks.ts";
import { createWorld, type World } from "../../../test/world.ts";

const queue = "rows";
const DEAD_LETTERS = "SYSTEM.DEAD.LETTER";
const endpoint = { retry: { delaysSeconds: [60] } };

async function attemptsOf(world: World, id = "") {
  const { events } = await world.api.tracing.timeline.query({ id });
  return events.filter((event) => event.type === "attempt");
}

/** Fails each call that has a bad item. Gives the bodies that it has taken. */
function refuse(world: World, status: number, isBad: (body: string) => boolean): string[] {
  const taken: string[] = [];
  world.receiver.respond = (request) => {
    const bodies = itemsOf(request).map(({ body }) => `${body}`);
    if (bodies.some(isBad)) return status;
    taken.push(...bodies);
    return 200;
  };
  return taken;
}

test.for([
  [500, 0],
  [422, 57],
] as const)("a %i for item %i of 100 is found with no wait, and it alone is dead-lettered", async ([status, bad]) => {
  await using world = await createWorld();
  await batchTrigger(world, { queue, endpoint }, { max: 100 });
  const taken = refuse(world, status, (body) => body === `${bad}`);

  const ids = await world.put(queue, ...numbered(100));
  await world.runUntilIdle();

  // The clock has not moved.
  expect(taken.toSorted()).toEqual(numbered(100).toSpliced(bad, 1).sort());
  expect(world.receiver.requests.length).toBeLessThanOrEqual(17);
  await world.advance(70);
  expect(await world.drain(DEAD_LETTERS)).toMatchObject([{ body: `${bad}` }]);
  expect(await world.depth(queue)).toBe(0);
  const attempts = await attemptsOf(world, ids[bad]);
  expect(attempts[0]).toMatchObject({ status, split: true, batch: { size: 100 } });
  expect(attempts.filter(({ split }) => !split).map(({ batch }) => batch?.size)).toEqual([1, 1]);
  expect(new Set(attempts.map(({ webhookId }) => webhookId)).size).toBe(1);
  const callIds = world.receiver.requests.map(({ headers }) => headers["webhook-id"]);
  expect(new Set(callIds).size).toBe(callIds.length);
});

test("a run of bad items takes no good one with it, even with no retries", async () => {
  await using world = await createWorld();
  await batchTrigger(world, { queue, endpoint: { retry: { delaysSeconds: [] } } }, { max: 30 });
  const taken = refuse(world, 500, (body) => Number(body) < 12);

  await world.put(queue, ...numbered(30));
  await world.runUntilIdle();

  expect(taken.toSorted()).toEqual(numbered(30).slice(12));
  expect(await world.depth(DEAD_LETTERS)).toBe(12);
});

test("an outage is not taken for bad items: it costs a few calls, and nothing is lost", async () => {
  await using world = await createWorld();
  await batchTrigger(world, { queue, endpoint: { retry: { delaysSeconds: [60, 60] } } }, { max: 50 });
  let down = true;
  const taken = refuse(world, 500, () => down);

  await world.put(queue, ...numbered(200));
  await world.runUntilIdle();
  expect(world.receiver.requests.length).toBeLessThanOrEqual(4 + 5);
  down = false;
  await world.advance(70);

  expect(taken.toSorted()).toEqual(numbered(200).sort());
  expect(world.receiver.requests.length).toBeLessThan(30);
});

test("an answer names the items that failed, and only those are sent again, with the same ids", async () => {
  await using world = await createWorld();
  await batchTrigger(world, { queue, endpoint }, { max: 3 });
  const named = (request: Parameters<typeof itemsOf>[0]) => itemsOf(request).filter(({ body }) => body === "b");
  world.receiver.respond = (request) => naming(named(request), "No such shop.");

  const [, id = ""] = await world.put(queue, "a", "b", "c");
  await world.advance(70);

  expect(batchesAt(world)).toEqual([["a", "b", "c"], ["b"]]);
  expect(new Set(world.receiver.requests.flatMap(named).map(({ id }) => id)).size).toBe(1);
  expect((await world.api.tracing.timeline.query({ id })).causes[0]?.summary).toBe(
    'It was dead-lettered from "rows" because the endpoint "rows" refused it twice: the answer named this item as failed: No such shop.',
  );
  expect(await world.drain(DEAD_LETTERS)).toMatchObject([{ id }]);
});

test.for([
  ["an unknown id", naming([{ id: "other" }]).body],
  ["a list of another shape", '{"batchItemFailures":["a"]}'],
  ["broken JSON", '{"batchItemFailures":['],
])("an answer with %s counts no item as delivered", async ([, body]) => {
  await using world = await createWorld();
  await batchTrigger(world, { queue, endpoint }, { max: 2 });
  world.receiver.answer({ status: 200, body });

  const [id] = await world.put(queue, "a", "b");
  await world.advance(70);

  expect(batchesAt(world).flat().sort()).toEqual(["a", "a", "b", "b"]);
  expect(await attemptsOf(world, id)).toMatchObject([
    { delivered: false, detail: expect.stringContaining("batchItemFailures") },
    { delivered: true },
  ]);
});

test("erasing one item leaves nothing of an answer that quoted it", async () => {
  await using world = await createWorld();
  await batchTrigger(world, { queue, endpoint }, { max: 2 });
  world.receiver.answer({ status: 503, body: "Cannot store Ada Lovelace" });
  const [, id = ""] = await world.put(queue, "a", "Ada Lovelace");
  await world.runUntilIdle();
  await world.services.dispatcher.attempts.save();

  await world.api.recovery.erase.mutate({ id });

  expect(await everyRow(world)).not.toContain("Lovelace");
});
