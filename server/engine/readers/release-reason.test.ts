import { expect, test } from "vitest";
import { Signalbox } from "../../../client/index.ts";
import { DEAD } from "../../../test/recovery.ts";
import { createWorld } from "../../../test/world.ts";

test("a release's reason is on the timeline, in the causes and on the dead letter, until the message is erased", async () => {
  await using world = await createWorld();
  const { readers, tracing, browsing, recovery } = world.api;
  await world.queue("orders", { backoutThreshold: 2 });
  const [id = ""] = await world.put("orders", "a", "b");
  const release = async (...reasons: string[]) => {
    for (const [at, { receipt }] of (await world.receive("orders")).entries())
      await readers.release.mutate({ name: "orders", receipts: [receipt], reason: reasons[at] });
  };
  const told = async () => {
    const { events, causes } = await tracing.timeline.query({ id });
    return [events, causes].map((list) => list.map(({ summary }) => summary).join("\n"));
  };

  await release("No stock. Ask Zoë");
  expect(await told()).toEqual([
    expect.stringContaining('its backout count is 1. Its reader said: "No stock. Ask Zoë".'),
    expect.stringContaining('released it (backout 1), saying "No stock. Ask Zoë"'),
  ]);

  await release("Zoë\0 is\n\u001b[2Jout \ud800", "x".repeat(100_000));
  expect((await told())[1]).toContain('saying "Zoë is [2Jout \uFFFD"');
  expect((await world.receive(DEAD)).map(({ deadLetter }) => deadLetter?.detail)).toEqual([
    'It was backed out 2 times. Its reader said: "Zoë is [2Jout \uFFFD".',
    `It was backed out 2 times. Its reader said: "${"x".repeat(499)}…".`,
  ]);
  // An error often quotes its message, and must not give each dead letter a cause of its own.
  const { groups } = await browsing.deadLetters.query({});
  expect(groups).toMatchObject([{ count: 2, detail: expect.stringContaining("xxx") }]);
  expect(await recovery.purge.mutate({ name: DEAD, cause: groups[0]?.cause, dryRun: true })).toMatchObject({
    count: 2,
  });

  await recovery.erase.mutate({ id });
  const { rows } = await world.services.pool.query("select data from event union all select data from delivery");
  expect(JSON.stringify([rows, await told()])).not.toContain("Zoë");
});

test("the SDK gives whatever its handler threw as the reason", async () => {
  await using world = await createWorld();
  await world.queue("orders", { backoutThreshold: 1 });
  const thrown = [new TypeError("fetch failed", { cause: new Error("refused") }), "plain", { code: 7 }, { big: 1n }];
  await world.put("orders", ...thrown.map((_, at) => `${at}`));
  const stop = new AbortController();
  await new Signalbox({ url: world.url, token: world.token }).consume(
    "orders",
    ({ body }) => {
      if (body === "3") stop.abort();
      throw thrown[Number(body)];
    },
    { concurrency: 1, signal: stop.signal, onError: () => undefined },
  );

  expect((await world.receive(DEAD)).map(({ deadLetter }) => deadLetter?.detail.split("said: ")[1])).toEqual([
    '"TypeError: fetch failed (refused)".',
    '"plain".',
    '"{"code":7}".',
    '"The handler threw a value that cannot be written as text.".',
  ]);
});
