import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { callsTo, subscribe } from "../../../test/topics.ts";
import { createWorld } from "../../../test/world.ts";

test("a source and a forward can name a topic or an alias for one, and nothing warns of it", async () => {
  await using world = await createWorld();
  const file = `
version: 1
topics: [{ name: events }]
queues: [{ name: orders }, { name: github, type: alias, target: events, topicString: github }]
rules: [{ name: tell, action: { type: forward, queues: [events] } }]
triggers: [{ name: tell, queue: orders, rules: [tell] }]
sources:
  - { name: plain, queue: events, provider: github, secret: { env: SECRET } }
  - { name: led, queue: github, provider: github, secret: { env: SECRET } }`;
  expect((await world.api.configuration.import.mutate({ file, env: { SECRET: "s" } })).warnings).toEqual([]);
  await subscribe(world, "pushes", { labels: ["push"] });
  await subscribe(world, "github", { labels: ["github/#"] });
  await subscribe(world, "acme", {
    labels: ["order.*"],
    customer: (await world.api.customers.put.mutate({ name: "acme" })).name,
  });

  for (const name of ["plain", "led", "led"]) {
    const { url, warnings } = await world.api.sources.patch.mutate({ name, description: "GitHub" });
    const body = JSON.stringify({ name });
    const signature = `sha256=${createHmac("sha256", "s").update(body).digest("hex")}`;
    const headers = { "x-hub-signature-256": signature, "x-github-event": "push", "x-github-delivery": name };
    expect(warnings).toEqual([]);
    expect((await fetch(url, { method: "POST", headers, body })).status).toBe(200);
  }
  await world.put("orders", { body: "1", label: "order.placed", customer: "acme" });
  await world.runUntilIdle();

  expect(["pushes", "github", "acme"].map((name) => callsTo(world, name))).toEqual([
    ['{"name":"plain"}'],
    ['{"name":"led"}'],
    ["1"],
  ]);
  expect((await world.api.rules.patch.mutate({ name: "tell", description: "All" })).warnings).toEqual([]);
  expect((await world.api.monitoring.overview.query({})).attention).toEqual([]);
});
