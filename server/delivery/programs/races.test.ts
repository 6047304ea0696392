import { setImmediate } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openInitiationQueue } from "../../../test/stand-in-monitor.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { changeSettings } from "../../catalog/change-settings.ts";
import { defineQueue, QueueInput } from "../../engine/queues/define-queue.ts";

const SEED = 732;
const ROUNDS = 10;
const RACES_A_ROUND = 100;

const side = fc.record({ server: fc.nat(1), turns: fc.nat(40) });
const race = fc.record({
  rival: fc.constantFrom("ack", "graceEnds", "enable", "monitor"),
  type: fc.constantFrom("first", "depth"),
  putter: side,
  other: side,
});
const races = await fc.sample(race, { seed: SEED, numRuns: ROUNDS * RACES_A_ROUND, unbiased: true });
type Race = (typeof races)[number] & { name: string; initiationQueue: string };

async function after(turns: number, act: () => unknown) {
  for (let turn = 0; turn < turns; turn++) await setImmediate();
  await act();
}

/** Leaves the queue one message short of firing, and gives what its last put is to race against. */
async function prepare(world: World, { name, type, rival, initiationQueue }: Race) {
  const read = rival === "ack" || rival === "graceEnds";
  if (read) await world.receive(name);
  if (read) await world.put(name, "leased");
  const leased = read ? await world.receive(name, { leaseSeconds: 600 }) : [];
  if (type === "depth") await world.put(name, "one", "two");
  if (rival === "graceEnds") await world.ack(name, ...leased);
  if (rival === "monitor") await world.put(initiationQueue, "held");
  return {
    ack: (via: TenantClient) => via.ack(name, ...leased),
    graceEnds: () => undefined,
    enable: (via: TenantClient) => via.api.queues.patch.mutate({ name, triggering: { enabled: true } }),
    monitor: (via: TenantClient) => via.receive(initiationQueue, { max: 1, leaseSeconds: 600 }),
  }[rival];
}

test("in 1,000 races of a put against a reader leaving, enabling or a monitor opening, each queue fires exactly once", async () => {
  await using world = await createWorld();
  const servers = [world, await world.addProcess()];
  await world.api.processes.put.mutate({ name: "work", program: "worker" });
  await world.queue("init");
  await openInitiationQueue(world);

  for (let round = 0; round < ROUNDS; round++) {
    const now: Race[] = races.slice(round * RACES_A_ROUND, (round + 1) * RACES_A_ROUND).map((race, index) => {
      const name = `q${round}.${index}`;
      return { ...race, name, initiationQueue: race.rival === "monitor" ? `${name}.init` : "init" };
    });
    await changeSettings(world.services, world.scope, (draft) => {
      for (const { name, type, rival, initiationQueue } of now) {
        const triggering = { type, depth: 3, enabled: rival !== "enable", process: "work", initiationQueue };
        defineQueue(draft, QueueInput.parse({ name: initiationQueue }));
        defineQueue(draft, QueueInput.parse({ name, triggering }));
      }
    });
    const rivals = await Promise.all(now.map((race) => prepare(world, race)));

    let started = 0;
    // A few at a time, so that the two sides of a race really meet.
    const runner = async () => {
      for (let index = started++; index < now.length; index = started++) {
        const { name, putter, other } = now[index] as Race;
        await Promise.all([
          after(putter.turns, () => servers[putter.server]?.put(name, "last")),
          after(other.turns, () => rivals[index]?.(servers[other.server] as TenantClient)),
          index === RACES_A_ROUND / 2 && after(other.turns, () => world.clock.advance(5000)),
        ]);
      }
    };
    await Promise.all(Array.from({ length: 10 }, runner));
    await world.advance(5);

    const initiationQueues = [...new Set(now.map(({ initiationQueue }) => initiationQueue))];
    const messages = (await Promise.all(initiationQueues.map((name) => world.drain(name)))).flat();
    const firedNow = messages
      .map(({ body = "" }) => JSON.parse(body).queue)
      .filter((name) => name.startsWith(`q${round}.`));
    expect(firedNow).toHaveLength(RACES_A_ROUND);
    expect(firedNow.toSorted()).toEqual(now.map(({ name }) => name).toSorted());
  }
}, 300_000);
