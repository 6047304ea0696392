import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { signedIn } from "../../../test/visitor.ts";
import { createWorld } from "../../../test/world.ts";

const TOKEN = "a token for the scraper";

test("the histograms count puts, commits, calls and deliveries, and the alert rules name only metrics that exist", async () => {
  await using world = await createWorld({ env: { SIGNALBOX_METRICS_TOKEN: TOKEN } });
  await world.webhookTrigger({ queue: "orders", endpoint: { retry: { delaysSeconds: [100] } } });
  world.receiver.answer(500);
  await world.put("orders", "retried");
  await world.advance(200);
  await world.put("orders", "at once");
  await world.advance(300);

  const { body } = await world.rest("GET", "/metrics", undefined, { authorization: `Bearer ${TOKEN}` });

  for (const line of [
    "signalbox_put_duration_seconds_count 2",
    'signalbox_webhook_duration_seconds_count{outcome="failed"} 1',
    'signalbox_webhook_duration_seconds_bucket{outcome="delivered",le="+Inf"} 2',
    'signalbox_delivery_duration_seconds_bucket{by="trigger",le="60"} 1',
    'signalbox_delivery_duration_seconds_bucket{by="trigger",le="300"} 2',
  ])
    expect(body).toContain(`\n${line}\n`);
  expect(body).toMatch(/^signalbox_commit_duration_seconds_count [1-9]/m);
  const rules = await readFile("docs/prometheus/alerts.yml", "utf8");
  for (const [name] of rules.matchAll(/\b(signalbox|nodejs)_\w+/g))
    expect(body).toMatch(new RegExp(`^${name}[{ ]`, "m"));
});

test("the operator sees what the disk is used for, and how much more than a day ago", async () => {
  await using world = await createWorld();
  const { operator } = (await signedIn(world, "owner", { operator: true })).api;
  await world.queue("orders");
  await world.advance(300);
  const before = await operator.disk.query({});
  await world.put("orders", ...Array.from({ length: 1000 }, () => "x".repeat(1000)));
  await world.advance(86_400 + 60);

  const after = await operator.disk.query({});

  expect(before.lastDayBytes).toBeNull();
  expect(after.parts.messages - before.parts.messages).toBeGreaterThan(1_000_000);
  expect(after.lastDayBytes).toBeGreaterThan(1_000_000);
  expect(after.samples).toHaveLength(3);
});
