import * as fc from "fast-check";
import { expect, test } from "vitest";
import { BACKOUT_THRESHOLD, QueueModel, RETRIES, RETRY_SECONDS } from "../../../test/queue-model.ts";
import { createWorld } from "../../../test/world.ts";
import { checkInvariants } from "./check-invariants.ts";

/** Time moves in steps that outlast a retry's delay and its jitter. */
const STEP = 2 * RETRY_SECONDS;
const steps = (max) => fc.integer({ min: 1, max }).map((count) => count * STEP);
const rarely = (arbitrary) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, { arbitrary, weight: 1 });

const message = fc.record({
  priority: fc.constantFrom(0, 3, 3, 9),
  group: fc.constantFrom(undefined, undefined, "a", "b"),
  matches: fc.constantFrom(true, true, false),
  failures: fc.constantFrom(0, 0, 1, 2, 9),
  delaySeconds: rarely(steps(2)),
  ttlSeconds: rarely(steps(4)),
});

const action = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({ do: fc.constant("put"), messages: fc.array(message, { minLength: 1, maxLength: 5 }) }),
  },
  {
    weight: 3,
    arbitrary: fc.record({ do: fc.constant("receive"), max: fc.integer({ min: 1, max: 4 }), leaseSeconds: steps(2) }),
  },
  { weight: 3, arbitrary: fc.record({ do: fc.constantFrom("ack", "release"), pick: fc.nat() }) },
  { weight: 3, arbitrary: fc.record({ do: fc.constant("advance") }) },
  {
    weight: 2,
    arbitrary: fc.record({ do: fc.constant("trigger"), mode: fc.constantFrom("off", "parallel", "serialized") }),
  },
);

class Run {
  model = new QueueModel();
  receipts = new Map();

  constructor(world, name) {
    Object.assign(this, { world, name });
  }

  async put({ messages }, client) {
    const { model, name } = this;
    const batch = messages.map(({ matches, failures, ...options }) => {
      const body = `${model.messages.length} ${matches ? "match" : "other"} ${failures}`;
      const times = {
        notBefore: model.now + (options.delaySeconds ?? 0),
        expiresAt: model.now + (options.ttlSeconds ?? Infinity),
      };
      model.messages.push({
        ...options,
        ...times,
        body,
        matches,
        failuresLeft: failures,
        attempts: 0,
        backouts: 0,
        unmatched: false,
        place: "queue",
      });
      return { ...options, body, correlationId: name };
    });
    await client.put(name, ...batch);
  }

  async receive({ max, leaseSeconds }, client) {
    const received = await client.receive(this.name, { max, leaseSeconds });
    const expected = this.model.receive(max, leaseSeconds);
    expect(received.map(({ body, backoutCount }) => [body, backoutCount])).toEqual(
      expected.map(({ body, backouts }) => [body, backouts]),
    );
    for (const { body, receipt } of received) this.receipts.set(body, receipt);
  }

  async settleLease(verb, pick, client) {
    const bodies = [...this.receipts.keys()];
    const chosen = this.model.messages.find(({ body }) => body === bodies[pick % bodies.length]);
    if (!chosen) return;
    const { status } = await client.rest("POST", `/v1/queues/${this.name}/${verb}`, {
      receipts: [this.receipts.get(chosen.body)],
    });
    const current = chosen.place === "queue" && chosen.leasedUntil !== undefined;
    expect(status).toBe(current ? 200 : 409);
    if (current && verb === "ack") chosen.place = "consumed";
    else if (current) this.model.backOut(chosen);
  }

  ack({ pick }, client) {
    return this.settleLease("ack", pick, client);
  }

  release({ pick }, client) {
    return this.settleLease("release", pick, client);
  }

  advance() {
    this.model.now += STEP;
    this.world.clock.advance(STEP * 1000);
  }

  async trigger({ mode }, client) {
    this.model.setTrigger(mode);
    await client.api.triggers.patch.mutate({
      name: this.name,
      enabled: mode !== "off",
      serialized: mode === "serialized",
    });
  }

  /** Where the database has each message of this run: waiting, dead, or with a history that ends in being consumed. */
  async places() {
    const { rows } = await this.world.services.pool.query(
      `select convert_from(m.body, 'utf8') as body,
         array(select case q.name when $1 then 'queue' else 'dead' end from delivery d join definition q on q.id = d.queue_id where d.message_id = m.id)
         || array(select 'consumed' from event e where e.tenant_id = m.tenant_id and e.message_id = m.id and e.data::text like '%"consumed"%') as places
       from message m where m.correlation_id = $1`,
      [this.name],
    );
    return Object.fromEntries(rows.map(({ body, places }) => [body, places]));
  }

  async step(action, client) {
    const { model, world } = this;
    const [called, expected] = [world.receiver.requests.length, model.calls.length];
    await this[action.do](action, client);
    model.settle();
    await world.runUntilIdle();

    expect(await this.places()).toEqual(Object.fromEntries(model.messages.map(({ body, place }) => [body, [place]])));
    const calls = [world.receiver.bodies.slice(called), model.calls.slice(expected)];
    const groupOf = (body) => model.messages[Number.parseInt(body, 10)].group ?? body;
    const [real, modelled] =
      model.trigger === "serialized" ? calls : calls.map((bodies) => ({ ...Object.groupBy(bodies, groupOf) }));
    expect(real).toEqual(modelled);
  }
}

test("random puts, receives, failures, expiries and changes of trigger agree with a simple model", {
  timeout: 3_000_000,
}, async () => {
  await using world = await createWorld();
  const clients = [world, await world.addProcess()];
  world.receiver.respond = ({ text, headers }) =>
    Number(headers["signalbox-attempt"]) <= Number(text.split(" ")[2]) ? 400 : 200;
  let runs = 0;

  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(action, fc.nat(1)), { minLength: 10, maxLength: 40, size: "max" }),
      async (actions) => {
        const name = `run-${runs++}`;
        await world.queue(name, { backoutThreshold: BACKOUT_THRESHOLD });
        const endpoint = { retry: { delaysSeconds: Array(RETRIES).fill(RETRY_SECONDS) } };
        await world.webhookTrigger({ queue: name, enabled: false, conditions: ['text.contains("match")'], endpoint });
        const run = new Run(world, name);
        try {
          for (const [next, through] of actions) await run.step(next, clients[through]);
        } finally {
          await world.api.triggers.delete.mutate({ name });
          await world.runUntilIdle();
        }
        expect((await checkInvariants(world.services.pool)).faults).toEqual([]);
      },
    ),
    {
      seed: Number(process.env.SEED ?? 20270102),
      numRuns: Number(process.env.RUNS ?? 20),
      endOnFailure: !process.env.SHRINK,
    },
  );
});
