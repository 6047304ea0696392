import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";

const DEAD = "SYSTEM.DEAD.LETTER";
const paths = (world) => world.receiver.requests.map(({ path }) => path);

/** One trigger on `q` with these rules, in order. A webhook rule calls the path that is its name. */
async function attach(world, rules, trigger = {}) {
  await world.queue("q");
  await world.api.endpoints.put.mutate({ name: "hook", url: world.receiver.url, retry: { delaysSeconds: [10] } });
  for (const [name, rule] of Object.entries(rules)) {
    await world.api.rules.put.mutate({
      name,
      ...rule,
      action: rule.action?.type ? rule.action : { type: "webhook", endpoint: "hook", path: `/${name}`, ...rule.action },
    });
  }
  await world.api.triggers.put.mutate({ name: "t", queue: "q", rules: Object.keys(rules), ...trigger });
}

test("every matching rule runs, in the order attached, until one says stop", async () => {
  await using world = await createWorld();
  await attach(world, {
    z: {},
    half: { conditions: ["json.total * 2 > 100", "priority == 9"] },
    absent: { conditions: ["json.missing == 1"] },
    xml: { conditions: ["xml.order.total > 1"] },
    a: { conditions: ["json.total * 2 > 100", 'label == "big"'], stop: true },
    after: {},
  });

  await world.put("q", { body: '{"total": 50.5}', label: "big" });
  await world.runUntilIdle();
  expect(paths(world)).toEqual(["/z", "/a"]);
  await world.api.triggers.patch.mutate({ name: "t", rules: ["after", "z"] });
  await world.put("q", "x");
  await world.runUntilIdle();

  expect(paths(world)).toEqual(["/z", "/a", "/after", "/z"]);
});

test("a rule that cannot be evaluated, or a template that names a missing field, dead-letters at once and names the cause", async () => {
  await using world = await createWorld();
  await attach(world, {
    divide: { conditions: ["10 / int(json.n) > 1"] },
    build: { conditions: ["has(json.other)"], action: { body: '{"to": ${json.customer}}' } },
  });

  await world.put("q", '{"n": 0}', '{"other": 1}');
  await world.runUntilIdle();

  expect(paths(world)).toEqual([]);
  expect((await world.drain(DEAD)).map(({ deadLetter }) => deadLetter)).toMatchObject([
    { reason: "ruleError", detail: expect.stringMatching(/rule "divide".*zero/i) },
    { reason: "ruleError", detail: expect.stringContaining("json.customer") },
  ]);
});

test("a rule that runs out of budget on a 4 MiB body is dead-lettered, and other queues keep flowing", async () => {
  await using world = await createWorld();
  await attach(world, { nested: { conditions: ["json.all(a, json.all(b, a + b >= 0))"] } });
  await world.webhookTrigger({ queue: "other" });

  await Promise.all([world.put("q", JSON.stringify(Array(2_000_000).fill(1))), world.put("other", "flows")]);
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(["flows"]);
  expect(await world.drain(DEAD)).toMatchObject([
    { deadLetter: { reason: "ruleError", detail: expect.stringMatching(/budget/i) } },
  ]);
});

test("templates build the body, path and headers, and a value stays in its place", async () => {
  await using world = await createWorld();
  const action = {
    path: "/to/${label}?by=${rule}",
    body: '{"who": "${label}", "via": "${trigger} on ${queue}"}',
    headers: { "X-Who": "${label}" },
  };
  await attach(world, { built: { action } });
  const label = '"/../x?\r\ny: 1';

  await world.put("q", { body: "x", label });
  const { path, text, headers } = await world.receiver.received(1);

  expect(JSON.parse(text)).toEqual({ who: label, via: "t on q" });
  expect(path).toBe(`/to/${encodeURIComponent(label)}?by=built`);
  expect(decodeURIComponent(headers["x-who"])).toBe(label);
  expect(headers["content-type"]).toBe("application/json");
  expect(headers.y).toBeUndefined();
});

test("a failed action is retried alone, with its own webhook-id and the rule version that matched, at the endpoint as it now is", async () => {
  await using world = await createWorld();
  await attach(world, { first: {}, second: { action: { body: '"old"' } }, third: {} });
  world.receiver.answer(200, 500);
  await world.put("q", "x");
  await world.runUntilIdle();

  await world.api.rules.patch.mutate({ name: "second", action: { type: "webhook", endpoint: "hook", body: '"new"' } });
  await world.runUntilIdle();
  expect(paths(world)).toHaveLength(3);
  await world.api.endpoints.put.mutate({ name: "hook", url: `${world.receiver.url}/moved` });
  await world.advance(11);

  const [first, failed, third, retried] = world.receiver.requests;
  expect(paths(world)).toEqual(["/first", "/second", "/third", "/moved/second"]);
  expect(retried).toMatchObject({
    text: '"old"',
    headers: { "webhook-id": failed.headers["webhook-id"], "signalbox-attempt": "2" },
  });
  expect(new Set([first, failed, third].map(({ headers }) => headers["webhook-id"])).size).toBe(3);
  expect(await world.depth("q")).toBe(0);
});

test("a forward passes the message itself to each queue, or a new one that it builds", async () => {
  await using world = await createWorld();
  for (const name of ["a", "b", "c"]) await world.queue(name);
  await attach(world, {
    copy: { action: { type: "forward", queues: ["a", "b"] } },
    build: { action: { type: "forward", queues: ["c"], body: '{"n": ${json.n + 1}}', label: "from ${label}" } },
  });

  const [id] = await world.put("q", { body: '{"n": 1}', label: "one", priority: 6 });
  await world.runUntilIdle();

  for (const name of ["a", "b"])
    expect(await world.drain(name)).toMatchObject([{ id, body: '{"n": 1}', hops: 1, priority: 6 }]);
  expect(await world.drain("c")).toMatchObject([{ parentId: id, body: '{"n": 2}', label: "from one", priority: 6 }]);
});

test("a forward to a full queue goes to none of its queues, and is retried", async () => {
  await using world = await createWorld();
  await world.queue("open");
  await world.queue("full", { maxDepth: 0 });
  await attach(world, { copy: { action: { type: "forward", queues: ["open", "full"] } } });
  await world.put("q", "x");
  await world.runUntilIdle();
  expect(await world.depth("open")).toBe(0);

  await world.queue("full");
  await world.advance(6);

  expect(await Promise.all(["q", "open", "full"].map((name) => world.depth(name)))).toEqual([0, 1, 1]);
});

test("a webhook's response goes to the replyTo queue, and waiting for that queue does not repeat the call", async () => {
  await using world = await createWorld();
  await attach(world, { ask: { action: { reply: true } } });
  world.receiver.answer({ status: 200, headers: { "content-type": "text/x-answer" }, body: "42" });
  const [id] = await world.put("q", { body: "?", replyTo: "answers" });
  await world.runUntilIdle();

  await world.queue("answers");
  await world.advance(6);

  expect(await world.drain("answers")).toMatchObject([
    { class: "reply", body: "42", contentType: "text/x-answer", correlationId: id },
  ]);
  expect(world.receiver.requests).toHaveLength(1);
});

test("a loop of forwards ends in the dead-letter queue after 30 hops", async () => {
  await using world = await createWorld();
  await attach(world, { again: { action: { type: "forward", queues: ["q"] } } });

  await world.put("q", "x");
  await world.runUntilIdle();

  expect(await world.drain(DEAD)).toMatchObject([{ hops: 30, deadLetter: { reason: "loop" } }]);
});

test("two queues that each forward to both end in dead letters within the budget of copies", async () => {
  await using world = await createWorld();
  await world.queue("p");
  await attach(world, { both: { action: { type: "forward", queues: ["p", "q"] } } });
  await world.api.triggers.put.mutate({ name: "on-p", queue: "p", rules: ["both"] });

  await world.put("q", "x");
  await world.runUntilIdle();

  const [p, q] = await Promise.all(["p", "q"].map((name) => world.api.queues.get.query({ name })));
  expect(p.depth + q.depth).toBe(0);
  expect(p.totals.arrived + q.totals.arrived - 1).toBeLessThanOrEqual(1000);
  expect(new Set((await world.drain(DEAD)).map(({ deadLetter }) => deadLetter.reason))).toEqual(new Set(["loop"]));
});

test("a trigger on the dead-letter queue that sends everything back ends with the message parked there", async () => {
  await using world = await createWorld();
  await attach(world, {}, { unmatched: "deadLetter" });
  await world.api.rules.put.mutate({
    name: "back",
    conditions: ['deadLetter.queue == "q"'],
    action: { type: "forward", queues: ["q"] },
  });
  await world.api.triggers.put.mutate({ name: "on-dead", queue: DEAD, rules: ["back"] });

  await world.put("q", "x");
  await world.runUntilIdle();

  expect(await world.api.queues.get.query({ name: DEAD })).toMatchObject({
    depth: 1,
    stuck: 1,
    totals: { arrived: 31 },
  });
});

test("two forwards that lead to one queue need room for both", async () => {
  await using world = await createWorld();
  await Promise.all([world.queue("orders"), world.queue("small", { maxDepth: 1 })]);
  await world.queue("same", { type: "alias", target: "small" });
  await world.api.rules.put.mutate({ name: "both", action: { type: "forward", queues: ["small", "same"] } });
  await world.api.triggers.put.mutate({ name: "both", queue: "orders", rules: ["both"] });

  await world.put("orders", "first");
  await world.runUntilIdle();

  expect([await world.depth("orders"), await world.depth("small")]).toEqual([1, 0]);
});
