import { expect, test } from "vitest";
import { Room } from "../server/platform/room.ts";
import { expectProblem, MiB, many, x } from "./limit-checks.ts";
import { RawRequest } from "./raw-request.ts";
import { createWorld } from "./world.ts";

const DRY_RUN = "/v1/rules/dry-run";

test("room ends at 48 MiB for one tenant, and at 192 MiB for the process", () => {
  const room = new Room();
  room.add("first", 44 * MiB);
  expect([room.fits("first", 4 * MiB), room.fits("first", 4 * MiB + 1)]).toEqual([true, false]);

  for (const share of ["second", "third", "fourth"]) room.add(share, 48 * MiB);
  expect([room.fits("fifth", 4 * MiB), room.fits("fifth", 4 * MiB + 1)]).toEqual([true, false]);
});

test.each([
  ["50,000 puts", 50_000, 0],
  ["256 MiB of puts", 64, 4 * MiB],
])("once more than %s wait for the database, the next is told to try again", async (_, count, bytes) => {
  await using world = await createWorld();
  const { committer } = world.services;
  const put = { tenantId: world.scope.tenantId, queueId: 0, weight: 0, bytes, refusable: true, apply: () => "stored" };
  await world.runUntilIdle();

  const waiting = many(count + 1, () => committer.commit(put));

  await expect(committer.commit(put)).rejects.toMatchObject({ code: "overloaded" });
  expect(new Set(await Promise.all(waiting))).toEqual(new Set(["stored"]));
  expect(await committer.commit(put)).toBe("stored");
});

test("a dry run leaves out older messages once its results come to 8 MiB", async () => {
  await using world = await createWorld();
  await world.queue("q");
  await world.put("q", ...many(100, String));
  const conditions = many(100, () => `label == "${x(1000)}"`);

  const { results } = await world.api.rules.dryRun.mutate({ queue: "q", last: 100, conditions });

  expect(JSON.stringify(results.slice(1)).length).toBeLessThan(8 * MiB);
  expect(JSON.stringify(results).length).toBeGreaterThan(8 * MiB);
});

test("one dry run reads more than its tenant's room, and runs that fail or are abandoned give theirs back", async () => {
  await using world = await createWorld();
  await world.queue("q");
  const ids = [];
  for (let n = 0; n < 14; n++) ids.push(...(await world.put("q", x(4 * MiB))));
  const narrow = await world.withToken([{ queues: "other", permissions: ["peek"] }]);
  const asking = JSON.stringify({ queue: "q", last: 2 });

  for (let n = 0; n < 13; n++) {
    expectProblem(await narrow.rest("GET", `/v1/messages/${ids[n]}/timeline`), "not_found", /no message/);
    RawRequest.begin(world, `POST ${DRY_RUN}`, `content-length: ${asking.length}`).send(asking).socket.end();
  }

  expect((await world.api.rules.dryRun.mutate({ queue: "q" })).results).toHaveLength(14);
});
