import { expect, test } from "vitest";
import { addManagers, link, pair, putOn, settle } from "../../../test/links.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { createWorld } from "../../../test/world.ts";

const traced = { trace: true };

/** A ⇄ B ⇄ C, where B routes between the other two. */
async function chain(reportQueues: Record<"A" | "B" | "C", string | null>) {
  const world = await createWorld();
  await addManagers(world, reportQueues);
  for (const [from, to] of ["AB", "BA", "BC", "CB"]) await link(world, from as string, to as string);
  for (const name of "AC") await world.api.managers.patch.mutate({ name, defaultTransmissionQueue: "B" });
  for (const manager of "ABC") await world.queue("orders", { manager });
  return world;
}

/** Without the ids and the time, in order of hop. */
async function labels(tenant: TenantClient, manager: string) {
  const form = /^[0-9A-F]{4}:[0-9A-F]{8}:([0-9A-F]{2} .+) at \d{4}-[\d-]+T[\d:.]+Z$/;
  return (await tenant.drain("reports", manager)).map(({ label }) => label.replace(form, "$1")).sort();
}

test("a local put makes no report, a direct route 2, and a route through one manager 4", async () => {
  await using world = await chain({ A: "reports", B: null, C: null });

  await putOn(world, "A", "orders", traced);
  await putOn(world, "A", "orders@B");
  await world.runUntilIdle();
  expect(await labels(world, "A")).toEqual([]);

  await putOn(world, "A", "orders@B", traced);
  await world.runUntilIdle();
  expect(await labels(world, "A")).toEqual(["00 sent from A to B", "01 received by B"]);

  const id = await putOn(world, "A", "orders@C", traced);
  await world.runUntilIdle();
  expect(await labels(world, "A")).toEqual([
    "00 sent from A to B",
    "01 received by B",
    "01 sent from B to C",
    "02 received by C",
  ]);
  const { route, events } = await world.api.tracing.timeline.query({ id });
  expect(route).toMatchObject([
    { hop: 1, from: "A", to: "B", status: "received", outcome: "passedOn" },
    { hop: 2, from: "B", to: "C", status: "received", outcome: "delivered" },
  ]);
  const moves = events.filter(
    ({ type, messageId }) => messageId === id && (type === "arrived" || type === "transferred"),
  );
  expect(moves.map(({ type, manager }) => `${type} ${manager}`).join()).toBe(
    "arrived A,transferred A,arrived B,transferred B,arrived C",
  );
});

test("three different report queues get 4 reports, 2 conflicts and 1 conflict", async () => {
  await using world = await chain({ A: "reports", B: "reports", C: "reports" });

  await putOn(world, "A", "orders@C", traced);
  await world.runUntilIdle();

  expect(await labels(world, "A")).toHaveLength(4);
  expect(await labels(world, "B")).toEqual(["Report Message Conflict", "Report Message Conflict"]);
  expect(await labels(world, "C")).toEqual(["Report Message Conflict"]);
});

test("with no report queue at the source, reports begin at the router, and skip a manager that does not track", async () => {
  await using world = await chain({ A: null, B: "reports", C: "reports@B" });

  await putOn(world, "A", "orders@C", traced);
  await world.runUntilIdle();
  expect(await labels(world, "B")).toEqual(["01 received by B", "01 sent from B to C", "02 received by C"]);

  await world.api.managers.patch.mutate({ name: "B", tracking: false });
  await putOn(world, "A", "orders@C", traced);
  await world.runUntilIdle();
  expect(await labels(world, "B")).toEqual(["02 received by C"]);
});

test("a rule on the report queue fires a webhook, and a probe fires nothing at its destination", async () => {
  await using world = await chain({ A: "reports", B: null, C: null });
  await world.webhookTrigger({ queue: "reports", manager: "A", conditions: ['json.event == "received"'] });
  await world.webhookTrigger({ queue: "orders", manager: "B" });

  const { body: probe } = await world.rest("POST", "/v1/queues/orders@B/trace?manager=A");
  const { body: local } = await world.rest("POST", "/v1/queues/orders/trace?manager=B");
  await world.runUntilIdle();

  expect(world.receiver.bodies.map((body) => JSON.parse(body))).toMatchObject([
    { messageId: probe.id, targetQueue: "orders@B", manager: "B", hops: 1, outcome: "discarded" },
  ]);
  expect(local.local).toBe(true);
  expect(await world.depth("orders", "B")).toBe(0);
});

test("a routing loop ends in a dead letter whose timeline shows the loop", async () => {
  await using world = await chain({ A: null, B: null, C: null });
  await world.api.managers.patch.mutate({ name: "B", defaultTransmissionQueue: "A" });

  const id = await putOn(world, "A", "orders@NOWHERE");
  await world.runUntilIdle();

  const { route, message } = await world.api.tracing.timeline.query({ id });
  expect(message.deadLetter?.reason).toBe("loop");
  expect(route.map(({ to }) => to).join("")).toBe("BA".repeat(15));
});

test("the source's timeline draws far hops from reports, also after they were consumed", async () => {
  await using near = await createWorld();
  await using far = await createWorld();
  await addManagers(near, { SHOP: "reports" });
  await addManagers(far, { GATE: null, HQ: null });
  await far.queue("orders", { manager: "HQ" });
  await link(far, "GATE", "HQ");
  await link(far, "HQ", "GATE");
  await far.api.managers.patch.mutate({ name: "HQ", defaultTransmissionQueue: "GATE" });
  await pair([near, "SHOP"], [far, "GATE"], { queues: ["orders@HQ"] });
  await near.api.managers.patch.mutate({ name: "SHOP", defaultTransmissionQueue: "GATE" });
  const back = await pair([far, "GATE"], [near, "SHOP"], { queues: ["reports"] });
  await far.api.channels.stop.mutate(back.sender);

  const id = await putOn(near, "SHOP", "orders@HQ", traced);
  await settle(near, far);
  expect((await near.api.tracing.timeline.query({ id })).route).toMatchObject([{ to: "GATE", status: "unconfirmed" }]);
  await far.api.channels.start.mutate(back.sender);
  await settle(far, near);
  const reports = await near.drain("reports", "SHOP");

  expect(reports).toMatchObject(Array(4).fill({ class: "report", correlationId: id, parentId: id }));
  expect((await near.api.tracing.timeline.query({ id })).route).toMatchObject([
    { hop: 1, from: "SHOP", to: "GATE", status: "received" },
    { hop: 2, from: "GATE", to: "HQ", status: "received", outcome: "delivered" },
  ]);
  expect((await near.api.tracing.timeline.query({ id: reports[3]?.id ?? "" })).reportOf).toBe(id);
});

test("a loop between tenants ends too, and its dead letter names the managers on the way", async () => {
  await using world = await createWorld();
  const far = await world.addTenant("far");
  await addManagers(far, { HQ: null });
  await pair([world, "main"], [far, "HQ"]);
  await pair([far, "HQ"], [world, "main"]);
  await world.api.managers.patch.mutate({ name: "main", defaultTransmissionQueue: "HQ" });
  await far.api.managers.patch.mutate({ name: "HQ", defaultTransmissionQueue: "main" });

  const id = await putOn(world, "main", "orders@NOWHERE");
  await world.runUntilIdle();

  expect(await world.drain("SYSTEM.DEAD.LETTER")).toMatchObject([
    {
      originId: id,
      deadLetter: { reason: "loop", detail: expect.stringContaining(`${"main → HQ → ".repeat(15)}main.`) },
    },
  ]);
});

test("a route shows the wait at a middle manager with its true times, and a report that had no way back", async () => {
  await using world = await chain({ A: "reports", B: null, C: null });
  await world.api.managers.patch.mutate({ name: "C", defaultTransmissionQueue: null });
  const middle = { name: "B.C", manager: "B" };
  await world.api.channels.stop.mutate(middle);
  const id = await putOn(world, "A", "orders@C", traced);
  const arrived = new Date(world.clock.now()).toISOString();
  await world.advance(90);
  const timeline = () => world.api.tracing.timeline.query({ id });
  expect((await timeline()).route).toMatchObject([{ to: "B", receivedAt: arrived, onward: "waiting", leftAt: null }]);

  await world.api.channels.start.mutate(middle);
  await world.runUntilIdle();

  const { route, events } = await timeline();
  expect(route[0]).toMatchObject({
    receivedAt: arrived,
    onward: "sent",
    leftAt: new Date(world.clock.now()).toISOString(),
  });
  expect(events.filter((event) => event.type === "reported" && event.lost)).toMatchObject([
    { manager: "C", summary: expect.stringContaining('cannot reach "A"') },
  ]);
});
