import { readFile } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { actionOf } from "../../components/messages/apply-fix.ts";
import type { Cause } from "../../components/timeline/timeline-data.ts";
import { KINDS } from "../../server/history/causes/cause.ts";
import type { TenantClient } from "../tenant-client.ts";
import { createWorld, type World } from "../world.ts";
import { actionIncidents } from "./action-incidents.ts";
import { channelIncidents } from "./channel-incidents.ts";
import { endpointIncidents } from "./endpoint-incidents.ts";
import { Scene } from "./incident.ts";
import { readerIncidents } from "./reader-incidents.ts";
import { topicIncidents } from "./topic-incidents.ts";
import { triggerIncidents } from "./trigger-incidents.ts";

const incidents = [
  ...triggerIncidents,
  ...endpointIncidents,
  ...actionIncidents,
  ...readerIncidents,
  ...channelIncidents,
  ...topicIncidents,
];
const scenes = new Map<string, Scene>();
let world: World;

beforeAll(async () => {
  world = await createWorld();
  world.receiver.respond = ({ path }) => {
    const { answers = [200] } = scenes.get(path.split("/")[1] ?? "") ?? {};
    return (answers.length > 1 ? answers.shift() : answers[0]) ?? 200;
  };
});
afterAll(() => world[Symbol.asyncDispose]());

function newScene(): Scene {
  const scene = new Scene(world, `scene${scenes.size}`);
  scenes.set(scene.q, scene);
  return scene;
}

async function causesOf(id: string, tenant: TenantClient = world): Promise<Cause[]> {
  return (await tenant.api.tracing.timeline.query({ id })).causes;
}

function generalised(sentence: string, { q }: Scene): string {
  return sentence
    .replaceAll(q, "Q")
    .replaceAll(`${world.receiver.url}/Q/token`, "RECEIVER/Q/token")
    .replace(/msg_\w+/g, "ID")
    .replace(/\d{4}-[\d-]+T[\d:.]+Z/g, "TIME");
}

/** Presses the first button of the first banner, as the page would, for as long as there is one. Skipping mends nothing. */
async function pressButtons(id: string): Promise<void> {
  for (let presses = 0; presses < 3; presses++) {
    const [{ fixes } = { fixes: [] }] = await causesOf(id);
    const [press] = fixes.flatMap((fix) => (fix.type !== "skip" && actionOf(fix)) || []);
    if (!press) return;
    await press(world.api);
    await world.runUntilIdle();
  }
}

test.each(incidents)("the banner says so, and its fix works, when $way", async (incident) => {
  const scene = newScene();
  const id = await incident.stage(scene);

  const causes = await causesOf(id);
  const cause = incident.final ? causes.slice(0, 3).find(({ kind }) => kind === incident.kind) : causes[0];
  expect(
    cause && {
      kind: cause.kind,
      sentence: generalised(cause.summary, scene),
      fixes: cause.fixes.map(({ type }) => type),
    },
    JSON.stringify(causes.map(({ summary }) => summary)),
  ).toEqual({
    kind: incident.kind,
    sentence: incident.sentence,
    fixes: incident.fixes,
  });
  if (incident.final) return;

  await incident.byHand?.(scene);
  await world.runUntilIdle();
  await pressButtons(id);
  await incident.consume?.(scene);
  await world.runUntilIdle();
  expect((await causesOf(id))[0]).toMatchObject({ kind: "delivered" });
});

test("skipping the message ahead lets the one behind it go", async () => {
  const scene = newScene();
  await scene.hook({ serialized: true }, 500, 200);
  const id = await scene.put("poison", "innocent");
  const skip = (await causesOf(id))[0]?.fixes.find(({ type }) => type === "skipAhead");

  await (skip && actionOf(skip))?.(world.api);
  await world.runUntilIdle();

  expect(await causesOf(id)).toMatchObject([{ kind: "delivered" }]);
});

test("the banner names who disabled a trigger only to those who see the whole tenant, and marks what they may not do", async () => {
  const scene = newScene();
  await scene.hook();
  await world.api.triggers.patch.mutate({ name: scene.q, enabled: false });
  await world.queue(`${scene.q}.private`, { type: "alias", target: scene.q });
  const id = await scene.putTo(`${scene.q}.private`);
  const narrow = await world.withToken([{ queues: scene.q, permissions: ["peek", "receive"] }]);

  const causes = await causesOf(id, narrow);

  expect(causes.map(({ summary }) => generalised(summary, scene))).toEqual([
    'It waits on "Q" because the trigger "Q" was disabled at TIME.',
  ]);
  expect(causes[0]?.fixes).toMatchObject([
    { type: "enableTrigger", allowed: false },
    { type: "skip", allowed: true },
  ]);
});

test("a token that may not peek the dead-letter queue is still told why its message went there", async () => {
  const scene = newScene();
  await scene.hook({ endpoint: { retry: { delaysSeconds: [] } } }, 500);
  const id = await scene.put();

  const causes = await causesOf(id, await world.withToken([{ queues: scene.q, permissions: ["peek"] }]));

  expect(causes).toMatchObject([{ kind: "callFailed", level: "failed", fixes: [{ allowed: false }] }]);
  expect(JSON.stringify(causes)).not.toContain("SYSTEM.DEAD.LETTER");
});

test("one message is replayed only once it has left, and only by those who may send to its queue", async () => {
  const scene = newScene();
  await world.queue(scene.q);
  const id = await scene.put();
  const replay = async (tenant: TenantClient) =>
    (await tenant.rest("POST", `/v1/messages/${id}/replay`, { queue: scene.q })).status;

  expect(await replay(world)).toBe(409);
  await world.drain(scene.q);
  expect(
    await replay(
      await world.withToken([
        { queues: scene.q, permissions: ["peek"] },
        { queues: "other", permissions: ["send"] },
      ]),
    ),
  ).toBe(403);
  expect(await replay(world)).toBe(200);
  expect(await world.drain(scene.q)).toMatchObject([{ parentId: id, body: '{"total":7}' }]);
});

test("a message is in progress until it is clear that no worker runs", async () => {
  await using alone = await createWorld();
  await alone.restart("web");
  await alone.webhookTrigger({ queue: "orders" });
  const [id = ""] = await alone.put("orders", "one");
  expect(await causesOf(id, alone)).toMatchObject([{ kind: "inProgress" }]);

  alone.clock.advance(16_000);
  expect(await causesOf(id, alone)).toMatchObject([
    { kind: "noWorker", summary: expect.stringContaining("no worker") },
  ]);
});

test("every kind of cause is staged here, and listed in the docs", async () => {
  const staged = new Set([...incidents.map(({ kind }) => kind), "inProgress", "noWorker"]);
  const docs = await readFile("docs/causes.md", "utf8");
  expect(Object.keys(KINDS).filter((kind) => !staged.has(kind) || !docs.includes(`\`${kind}\``))).toEqual([]);
});
