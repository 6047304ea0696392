import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { createWorld, type World } from "../../../test/world.ts";

/** Enough for the work to go to a thread, and for each answer to be sent as it was written there. */
const NAMES = Array.from({ length: 600 }, (_, n) => `Q.${1000 + n}`);
const DESCRIPTION = `Köln "${"x".repeat(100)}"`;
const queues = NAMES.map((name) => `  - name: ${name}\n    description: ${DESCRIPTION}\n`).join("");
const FILE = `version: 1\n\nqueues:\n${queues}`;

let world: World;
beforeAll(async () => {
  world = await createWorld();
  await world.api.configuration.import.mutate({ file: FILE });
  await world.put("Q.1599", "one", "two");
});
afterAll(() => world[Symbol.asyncDispose]());

async function tasksInThreads(work: () => Promise<unknown>): Promise<string[]> {
  using run = vi.spyOn(world.services.threads, "run");
  await work();
  return run.mock.calls.map(([, task]) => task.run.name);
}

test("a large export is made in a thread, and is the same over REST and in a tRPC batch", async () => {
  const tasks = await tasksInThreads(async () =>
    expect((await world.rest("GET", "/v1/configuration")).body).toEqual({ file: FILE }),
  );
  const input = encodeURIComponent('{"0":{},"1":{}}');
  const batch = await world.rest("GET", `/trpc/configuration.export,configuration.export?batch=1&input=${input}`);

  expect(tasks).toEqual(["exportCopy"]);
  expect(batch.body).toEqual(Array(2).fill({ result: { data: { file: FILE } } }));
});

test("a large DISPLAY is made in a thread, in order, with depths and what the dry run has defined", async () => {
  const script = "DEF QL(Q.0) TRIGGER\nDIS QL(Q*) ALL\nDIS QL(*) WHERE(CURDEPTH GT 0)";
  const { body } = await world.rest("POST", "/v1/mqsc?dryRun=true", script);
  const tasks = await tasksInThreads(async () =>
    expect(await world.api.mqsc.run.mutate({ script, dryRun: true })).toEqual({ ...body, preview: expect.any(String) }),
  );

  expect(tasks).toEqual(["showCopy", "showCopy", "checkCopy"]);
  expect(body.results[1].objects).toMatchObject([
    { QUEUE: "Q.0", TRIGGER: "YES" },
    ...NAMES.map((QUEUE) => ({ QUEUE, DESCR: DESCRIPTION })),
  ]);
  expect(body.results[2].objects).toEqual([{ QUEUE: "Q.1599", TYPE: "QLOCAL", CURDEPTH: "2" }]);
  expect(body.notReady).toMatchObject([{ kind: "reference" }, { kind: "monitor" }]);
});

test("a diff in a thread counts the messages at risk, names lines, and keeps to the caller's permissions", async () => {
  const { body } = await world.rest("POST", "/v1/configuration/diff?prune=true", "version: 1");
  expect(body.changes).toHaveLength(NAMES.length);
  expect(body.changes).toContainEqual(expect.objectContaining({ name: "Q.1599", action: "delete", messages: 2 }));

  const narrow = await world.withToken([
    { queues: "*", permissions: ["manage"] },
    { queues: "Q.1000", permissions: ["peek", "receive"] },
  ]);
  const diff = async (queue: string) =>
    (await narrow.rest("POST", "/v1/configuration/diff", `version: 1\ntriggers: [{ name: t, queue: ${queue} }]`)).body;
  expect(await tasksInThreads(() => diff("Q.1000"))).toEqual(["rehearseFile"]);
  expect(await diff("Q.1000")).toMatchObject({ changes: [{ action: "create", name: "t" }] });
  expect(await diff("Q.1001")).toMatchObject({ status: 403, detail: expect.stringMatching(/^Line 2: .*"peek"/) });
});
