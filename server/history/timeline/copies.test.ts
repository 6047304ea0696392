import { afterAll, beforeAll, expect, test } from "vitest";
import { addManagers, pair, settle } from "../../../test/links.ts";
import { callsTo, publish, subscribe } from "../../../test/topics.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { changeSettings } from "../../catalog/change-settings.ts";
import { defineRule, RuleInput } from "../../delivery/rules/define-rule.ts";
import { defineSubscription, SubscriptionInput } from "../../delivery/topics/define-subscription.ts";

/** One message for all customers goes through these tests in turn. Its copies fail, wait or arrive by their names. */
const DEAD = "SYSTEM.DEAD.LETTER";
const [WELL, FAILING, QUEUED] = [5, 55, 1100];
const TOTAL = WELL + FAILING + QUEUED + 3;
let world: World;
let id: string;

beforeAll(async () => {
  world = await createWorld();
  await world.api.topics.put.mutate({ name: "events" });
  await world.queue("ledger");
  for (const name of ["acme", "globex"]) await world.api.customers.put.mutate({ name });
  await changeSettings(world.services, world.scope, (draft) => {
    const define = (count: number, prefix: string, settings: (name: string) => object): void => {
      for (let index = 0; index < count; index++) {
        const name = `${prefix}${index}`;
        defineSubscription(
          draft,
          SubscriptionInput.parse({ name, topic: "events", labels: ["wide"], ...settings(name) }),
        );
      }
    };
    const called = (name: string) => ({
      webhook: { url: `${world.receiver.url}/${name}`, retry: { delaysSeconds: [] } },
    });
    define(WELL, "well", called);
    define(QUEUED, "queued", () => ({ queue: "ledger" }));
    define(FAILING, "failing", called);
  });
  await subscribe(world, "failing-acme", { customer: "acme" }, { retry: { delaysSeconds: [] } });
  await subscribe(world, "failing-again", { labels: ["wide"] });
  await subscribe(world, "paused", { customer: "globex" }, { paused: true });
  await subscribe(world, "picky", { labels: ["wide"], conditions: ["json.total > 100"] });
  await subscribe(world, "other", { labels: ["other"] });
  world.receiver.respond = ({ path }) => (path.startsWith("/failing") ? { status: 400, body: "no, Zoë" } : 200);
  [id = ""] = await publish(world, { body: '{"total":7}', label: "wide", customer: "*", group: "g" });
  await world.runUntilIdle();
});
afterAll(() => world[Symbol.asyncDispose]());

const timeline = (asked = {}) => world.api.tracing.timeline.query({ id, ...asked });

test("a timeline counts every copy, tells the troubled ones, and stays small", async () => {
  const whole = await timeline();

  expect(JSON.stringify(whole).length).toBeLessThan(30_000);
  expect(whole.message).toMatchObject({ queue: "events", group: "g" });
  expect(whole.copies).toMatchObject([
    { total: TOTAL, delivered: WELL + QUEUED, waiting: 2, deadLettered: FAILING + 1 },
  ]);
  expect(whole.copies[0]?.subscriptions.filter(({ told }) => told).map(({ outcome }) => outcome)).toEqual([
    ...["deadLettered", "deadLettered", "deadLettered", "retrying", "held"],
  ]);
  expect(whole.causes[0]?.summary).toBe(
    "It was delivered to 1,105 of 1,163 subscriptions: 56 were dead-lettered and 2 still wait.",
  );
  expect(whole.events.find(({ type }) => type === "published")).toMatchObject({
    ...{ customer: "*", count: TOTAL, others: 1, declined: 1, topic: true },
    declinedBy: [{ subscription: "picky", condition: { values: [{ expression: "json.total", value: "7" }] } }],
  });
});

test("a timeline shows one subscription's copy, one customer's, or why there is none", async () => {
  const own = await timeline({ subscription: "failing54" });
  const ofCopy = own.events.filter(({ subscription }) => subscription);
  expect(ofCopy.map(({ subscription, type, queue }) => `${subscription} ${type} ${queue}`)).toEqual([
    "failing54 attempt events",
    "failing54 deadLettered events",
    `failing54 arrived ${DEAD}`,
  ]);
  expect(ofCopy[0]).toMatchObject({ response: "no, Zoë", request: { body: '{"total":7}' } });
  expect(ofCopy[0]).not.toHaveProperty("endpoint", expect.anything());
  expect((await timeline({ customer: "globex" })).waiting).toMatchObject([
    { cause: "subscription", subscription: "paused" },
  ]);
  expect(JSON.stringify(await timeline({ subscription: "queued7" })).length).toBeLessThan(50_000);
  expect((await timeline({ subscription: "other" })).causes).toMatchObject([{ kind: "labelUnwanted" }]);
  expect((await timeline({ subscription: "nobody" })).causes).toMatchObject([{ kind: "noSubscription" }]);
});

test("a search shows a published message once, and a topic each copy that waits", async () => {
  const search = async (asked: object) => (await world.api.browsing.search.query(asked)).messages;
  expect(await search({ text: "total" })).toMatchObject([
    { state: "published", queue: "events", copies: { total: TOTAL, delivered: WELL + QUEUED } },
  ]);
  expect(await search({ subscription: "failing54" })).toMatchObject([{ queue: DEAD, subscription: "failing54" }]);
  expect(await search({ customer: "globex" })).toMatchObject([{ state: "parked", subscription: "paused" }]);
  expect((await world.api.browsing.peek.query({ name: "events" })).messages).toMatchObject([
    { subscription: expect.any(String), group: "g" },
    { subscription: expect.any(String), group: "g" },
  ]);
  expect((await world.api.browsing.get.query({ id })).places.length).toBeLessThan(10);
});

test("subscriptions that fail alike make one group of dead letters, which a customer narrows", async () => {
  const { groups } = await world.api.browsing.deadLetters.query({});
  expect(groups).toMatchObject([
    {
      origin: "events",
      count: FAILING + 1,
      subscriptions: { count: FAILING + 1 },
      detail: "The subscription failed: status 400.",
    },
  ]);
  const { cause } = groups[0] ?? {};
  expect((await world.api.browsing.deadLetters.query({ customer: "acme" })).groups).toMatchObject([
    { cause, count: 1, subscriptions: { names: ["failing-acme"] } },
  ]);
  const count = async (asked: object) =>
    (await world.api.recovery.redriveQueue.mutate({ name: DEAD, cause, dryRun: true, ...asked })).count;
  expect([await count({}), await count({ customer: "acme" }), await count({ subscription: "failing3" })]).toEqual([
    FAILING + 1,
    1,
    1,
  ]);
});

test("a token that may not peek the topic learns nothing of it", async () => {
  const { api } = await world.withToken([DEAD, "ledger"].map((queues) => ({ queues, permissions: ["peek"] })));
  const seen = [
    await api.tracing.timeline.query({ id }),
    await api.browsing.get.query({ id }),
    await api.browsing.peek.query({ name: DEAD }),
    await api.browsing.deadLetters.query({}),
  ];

  expect(JSON.stringify(seen)).not.toMatch(
    /(queue|topic|origin)":"events|\\"events|failing|paused|picky|queued\d|acme/,
  );
  expect((await api.browsing.search.query({ subscription: "failing3" })).messages).toEqual([]);
  expect((await api.browsing.deadLetters.query({ customer: "acme" })).groups).toEqual([]);
});

test("retry, skip and redrive take one subscription's copy, and a skip asks which", async () => {
  const { retry, skip, redrive } = world.api.recovery;
  await expect(skip.mutate({ id, queue: "events" })).rejects.toThrow("say whose to skip");
  await expect(skip.mutate({ id, subscription: "nobody" })).rejects.toThrow('There is no subscription "nobody"');
  await expect(retry.mutate({ id, subscription: "paused" })).rejects.toThrow(
    'the subscription "paused", which is paused',
  );
  expect(await retry.mutate({ id })).toEqual({ retry: "started" });
  await world.runUntilIdle();
  await skip.mutate({ id, subscription: "failing-again" });
  await world.queue("aside");
  expect(await redrive.mutate({ id, subscription: "failing0", target: "aside" })).toEqual({ redriven: 1 });
  expect(await world.api.recovery.redriveList.mutate({ ids: [id], subscription: "failing1" })).toEqual({
    redriven: 1,
    refused: [],
  });
  await world.runUntilIdle();

  expect(["failing-again", "failing0", "failing1", "failing2"].map((name) => callsTo(world, name).length)).toEqual([
    2, 1, 2, 1,
  ]);
  expect(await world.drain("aside")).toMatchObject([{ id, group: "g" }]);
  expect([await world.depth("events"), await world.depth(DEAD)]).toEqual([1, FAILING + 1]);
});

test("an erasure removes every copy and scrubs every row", async () => {
  const quoting = "select count(*)::int from event where data::text like '%Zoë%'";
  expect((await world.services.pool.query(quoting)).rows[0].count).toBeGreaterThan(FAILING);

  expect(await world.api.recovery.erase.mutate({ id })).toMatchObject({ count: 1 });

  expect((await world.services.pool.query(quoting)).rows).toEqual([{ count: 0 }]);
  expect(await world.services.prisma.delivery.count()).toBe(0);
  expect((await timeline()).causes).toMatchObject([{ kind: "erased" }]);
});

test("a replay publishes a message once, for its own customer, though a copy still waits", async () => {
  const from = new Date(world.clock.now()).toISOString();
  await subscribe(world, "globex", { customer: "globex" });
  await subscribe(world, "acme", { customer: "acme" });
  const [own = ""] = await publish(world, { body: "same", customer: "globex" }, { body: "same", customer: "acme" });
  await world.runUntilIdle();
  const asked = await world.api.tracing.timeline.query({ id: own, subscription: "acme" });
  expect(asked.causes.map(({ summary }) => summary)).toEqual([
    'It was not copied for "acme" because it was for the customer "globex", and the subscription "acme" gets only what is for "acme" or for all.',
  ]);

  expect(await world.api.recovery.replay.mutate({ name: "events", from, customer: "globex" })).toMatchObject({
    count: 1,
  });
  await world.runUntilIdle();

  expect([callsTo(world, "globex").length, callsTo(world, "acme").length]).toEqual([2, 1]);
  expect((await world.api.browsing.search.query({ customer: "globex" })).messages).toMatchObject([
    { parentId: own },
    { id: own },
  ]);
});

test("a timeline sums up the rules of a trigger that has hundreds", async () => {
  await world.queue("ruled");
  const rules = Array.from({ length: 200 }, (_, index) => `rule${index}`);
  await changeSettings(world.services, world.scope, (draft) => {
    for (const name of rules) {
      const conditions = [name === "rule150" ? "true" : "false", "json.total > 100"];
      defineRule(draft, RuleInput.parse({ name, conditions, action: { type: "forward", queues: ["ledger"] } }));
    }
  });
  await world.api.triggers.put.mutate({ name: "ruled", queue: "ruled", rules });
  const [id = ""] = await world.put("ruled", '{"total":7}');
  await world.runUntilIdle();

  const { events, causes } = await world.api.tracing.timeline.query({ id });
  expect(events.filter(({ type }) => type === "verdict")).toHaveLength(10);
  expect(events.filter(({ type }) => type === "moreVerdicts")).toMatchObject([{ count: 190 }]);
  expect(causes[0]?.summary).toMatch(/no rule matched: in the rule "rule150", .* and 197 more\.$/);
});

test("a message's customer is shown by name, and does not go over a channel to another tenant", async () => {
  const far = await world.addTenant("far");
  await addManagers(far, { FAR: null });
  await far.queue("inbox", { manager: "FAR" });
  await pair([world, "main"], [far, "FAR"]);
  const [id = ""] = await world.put("inbox@FAR", { body: "crosses", customer: "acme" });
  await settle(world);

  expect(await world.api.browsing.get.query({ id })).toMatchObject({ customer: "acme" });
  expect((await far.drain("inbox", "FAR")).map(({ body, customer }) => [body, customer])).toEqual([
    ["crosses", undefined],
  ]);
});

test("a replay leaves out the message in whose place an alias published another", async () => {
  const from = new Date(world.clock.now()).toISOString();
  await world.api.topics.put.mutate({ name: "prices" });
  await world.queue("fruit", { type: "alias", target: "prices", topicString: "fruit" });
  await world.queue("incoming");
  await world.api.rules.put.mutate({ name: "on", action: { type: "forward", queues: ["fruit"] } });
  await world.api.triggers.put.mutate({ name: "on", queue: "incoming", rules: ["on"] });
  await world.put("incoming", { body: "1", label: "apples" });
  await world.runUntilIdle();

  expect(await world.api.recovery.replay.mutate({ name: "prices", from, dryRun: true })).toMatchObject({ count: 1 });
});
