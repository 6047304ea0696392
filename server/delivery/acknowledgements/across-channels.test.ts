import { expect, test } from "vitest";
import { askingFor, heard, toldOf } from "../../../test/acknowledgements.ts";
import { CuttingProxy } from "../../../test/cutting-proxy.ts";
import { addManagers, handMade, link, pair, settle } from "../../../test/links.ts";
import { DEAD } from "../../../test/recovery.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { createWorld, type World } from "../../../test/world.ts";

const asking = { body: "hello", ...askingFor() };

async function farTenant(world: World): Promise<TenantClient> {
  const far = await world.addTenant("far");
  await addManagers(far, { HQ: null });
  await far.queue("orders", { manager: "HQ" });
  await world.queue("acks");
  return far;
}

test("within a tenant, only the last manager acknowledges, unless the message ends on its way", async () => {
  await using world = await createWorld();
  await addManagers(world, { B: null, C: null });
  await Promise.all([world.queue("acks"), world.queue("orders", { manager: "C" })]);
  await world.queue("remote", { type: "remote", remoteQueue: "orders", remoteManager: "C", transmissionQueue: "B" });
  await world.api.topics.put.mutate({ name: "news", manager: "C" });
  await world.queue("led", { manager: "C", type: "alias", target: "news", topicString: "a" });
  await world.queue("C", { type: "remote", remoteManager: "C", transmissionQueue: "B" });
  await world.queue("B", { type: "transmission" });
  const ids = [
    ...(await world.put("remote", asking, { ...asking, ttlSeconds: 1 })),
    ...(await world.put("typo@C", asking)),
    ...(await world.put("led@C", asking)),
  ];
  await world.advance(2);
  for (const [from, to] of [
    ["C", "main"],
    ["B", "C"],
    ["main", "B"],
  ] as const)
    await link(world, from, to);
  await world.runUntilIdle();
  await world.drain("orders", "C");
  await world.queue("typo", { manager: "C" });
  await world.rest("POST", `/v1/queues/${DEAD}/redrive?manager=C`);
  await world.runUntilIdle();

  expect(await heard(world, ids)).toEqual([
    ...["arrival, delivery", "expiry"],
    ...["failure undeliverable, arrival", "arrival, failure unmatched"],
  ]);
});

test("between tenants each comes back once, though answers are lost both ways", async () => {
  await using world = await createWorld();
  const far = await farTenant(world);
  await using proxy = await CuttingProxy.start(Number(new URL(world.url).port));
  await pair([world, "main"], [far, "HQ"], { url: proxy.url, queues: ["orders", "acks@main"] });
  await pair([far, "HQ"], [world, "main"], { url: proxy.url, queues: ["acks"] });

  proxy.cut = () => "answer";
  const ids = await world.put("orders@HQ", asking, { ...asking, label: "doubtful" }, { ...asking, ttlSeconds: 3 });
  ids.push(...(await world.put("payroll@HQ", asking)));
  await world.runUntilIdle();
  await world.api.recovery.purge.mutate({ name: "HQ", label: "doubtful" });
  await world.advance(5);
  await far.drain("orders", "HQ");
  proxy.cut = () => undefined;
  await world.advance(60);
  await settle(world);

  expect(await heard(world, ids)).toEqual([
    ...["arrival, delivery", "arrival, delivery"],
    ...["arrival, expiry", "failure undeliverable"],
  ]);
  expect(await toldOf(world, ids[1])).toEqual(
    expect.arrayContaining([
      expect.stringContaining("middle of a transfer"),
      'The manager "HQ" acknowledged its delivery.',
    ]),
  );
  const { causes } = await world.api.tracing.timeline.query({ id: ids[2] ?? "" });
  expect(causes[0]?.summary).toBe('It went to "orders@HQ", and the manager "HQ" acknowledged its expiry.');
});

test("a credential's holder reaches no queue by them that is not listed, in this tenant or a third", async () => {
  await using world = await createWorld();
  const [far, third] = [await farTenant(world), await world.addTenant("third")];
  await addManagers(third, { BANK: null });
  await third.queue("payroll", { manager: "BANK" });
  await far.queue("payroll", { manager: "HQ" });
  await far.queue("orders.acks", { manager: "HQ", type: "alias", target: "payroll" });
  await pair([far, "HQ"], [third, "BANK"]);
  await pair([world, "main"], [far, "HQ"], { queues: ["orders*"] });

  const replyQueues = ["payroll@BANK", "payroll@HQ", "orders.acks@HQ"];
  const ids = await world.put("orders@HQ", ...replyQueues.map((replyTo) => ({ ...asking, replyTo })));
  await settle(world);
  const arrived = await far.drain("orders", "HQ");
  await far.rest("POST", `/v1/queues/${DEAD}/redrive?manager=HQ`);
  await settle(world);
  await far.drain("orders", "HQ");
  await settle(world);

  expect([await third.depth("payroll", "BANK"), await far.depth("payroll", "HQ"), arrived.length]).toEqual([0, 0, 1]);
  const why = [expect.stringContaining("does not list its reply queue")];
  expect([await toldOf(world, ids[0]), await toldOf(far, arrived[0]?.id)]).toEqual([why, why]);
});

test("an acknowledgement cannot be forged, and is not acknowledged even if it asks", async () => {
  await using world = await createWorld();
  const { sender, issued } = await pair([await farTenant(world), "HQ"], [world, "main"]);
  await Promise.all([world.queue("private"), world.queue("answers")]);
  const [id = ""] = await world.put("private", { ...asking, acknowledge: ["delivery"] });
  const stranger = `msg_${"1".repeat(32)}`;
  const claims = [
    [id, id],
    [stranger, id],
    [stranger, stranger],
  ];

  for (const [index, [messageId, correlationId]] of claims.entries()) {
    const time = "2027-01-01T00:00:00.000Z";
    const body = JSON.stringify({ acknowledgement: "delivery", messageId, targetQueue: "x@HQ", manager: "HQ", time });
    const properties = { to: "acks@main", acknowledgement: true, correlationId, ...askingFor("answers@main") };
    const batch = handMade(sender.name, index + 1, properties, body);
    await world.rest("POST", "/transfer/v1", batch, { authorization: `Bearer ${issued.credential}` });
  }

  expect(await heard(world, [id, stranger])).toEqual(["", "delivery"]);
  expect([await world.depth(DEAD), await world.depth("answers"), await toldOf(world, id)]).toEqual([2, 0, []]);
});

test("a receiver of an earlier release takes the message, and the timeline says why no word will come", async () => {
  await using world = await createWorld();
  await world.queue("acks");
  await pair([world, "main"], [await farTenant(world), "HQ"], { url: world.receiver.url });
  world.receiver.respond = ({ text, response }) => {
    const last = text.includes('"messages":[]') ? 0 : 1;
    response.writeHead(200).end(JSON.stringify({ receiver: "old", manager: "HQ", last }));
    return "hold";
  };

  const [id] = await world.put("orders@HQ", asking);
  await world.runUntilIdle();

  expect([await world.depth("HQ"), await world.depth("acks")]).toEqual([0, 0]);
  expect(await toldOf(world, id)).toEqual([expect.stringContaining("runs an earlier release")]);
});
