import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { CuttingProxy } from "../../../test/cutting-proxy.ts";
import { startInstallation } from "../../../test/killable-installation.ts";
import { addManagers, pair } from "../../../test/links.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";

const MESSAGES = Number(process.env.SIGNALBOX_CHANNEL_MESSAGES ?? 2000);
const SEED = Number(process.env.SIGNALBOX_CHANNEL_SEED ?? 1);
/** How often each kind of fault strikes: 10 times in 100,000 messages. */
const ROUNDS = Math.ceil(MESSAGES / 10_000);
const FAULTS = Array.from({ length: ROUNDS }, () => ["sender", "receiver", "request", "answer"] as const).flat();
const SLICE = Math.ceil(MESSAGES / FAULTS.length);

const [faults = []] = await fc.sample(fc.shuffledSubarray(FAULTS, { minLength: FAULTS.length }), {
  seed: SEED,
  numRuns: 1,
});
const moments = await fc.sample(fc.noBias(fc.record({ batch: fc.nat(2), delayMs: fc.nat(60) })), {
  seed: SEED,
  numRuns: FAULTS.length,
});

/** May be repeated, since each message has a key. The last one is traced, and its id is given. */
async function putSlice(tenant: TenantClient, slice: number) {
  const messages = Array.from({ length: SLICE }, (_, index) => {
    const number = `${slice * SLICE + index}`;
    return { body: number.padEnd(1024), idempotencyKey: number, trace: index === SLICE - 1 };
  });
  let ids: string[] = [];
  for (let from = 0; from < SLICE; from += 1000)
    ids = await tenant.put("orders@HQ", ...messages.slice(from, from + 1000));
  return ids.at(-1) ?? "";
}

async function take(tenant: TenantClient, queue: string, manager: string, count: number) {
  const bodies: string[] = [];
  while (bodies.length < count) {
    const messages = await tenant.receive(queue, { manager, max: 1000, waitSeconds: 20, leaseSeconds: 600 });
    if (messages.length > 0) await tenant.ack(queue, ...messages);
    bodies.push(...messages.map(({ body = "" }) => body.trim()));
  }
  return bodies;
}

test(`messages cross once and in order while both ends are killed and the link is cut (seed ${SEED})`, {
  timeout: 180_000 * ROUNDS,
}, async () => {
  await using sender = await startInstallation();
  await using receiver = await startInstallation();
  await using proxy = await CuttingProxy.start(receiver.port);
  const [near, far] = [sender.tenant, receiver.tenant];
  await addManagers(near, { main: "reports" });
  await addManagers(far, { HQ: null });
  await far.queue("orders", { manager: "HQ" });
  const eager = { shortRetries: 10_000, shortRetryInterval: 1 };
  await pair([near, "main"], [far, "HQ"], { ...eager, url: proxy.url, batchSize: Math.ceil(SLICE / 4) });
  await pair([far, "HQ"], [near, "main"], eager);

  const traced: string[] = [];
  for (const [slice, fault] of faults.entries()) {
    const { batch = 0, delayMs = 0 } = moments[slice] ?? {};
    const struck = Promise.withResolvers<void>();
    let passed = 0;
    proxy.cut = () => {
      if (passed++ !== batch) return undefined;
      struck.resolve();
      return fault === "request" || fault === "answer" ? fault : undefined;
    };
    const put = putSlice(near, slice).catch(() => undefined);
    await struck.promise;
    // The delay only chooses where in the batch's handling the kill lands.
    if (fault === "sender" || fault === "receiver") await sleep(delayMs).then({ sender, receiver }[fault].crash);
    traced.push((await put) ?? (await putSlice(near, slice)));
  }

  const total = SLICE * faults.length;
  await take(near, "reports", "main", 2 * traced.length);
  const bodies = await take(far, "orders", "HQ", total);
  expect(bodies.findIndex((body, index) => body !== `${index}`)).toBe(-1);
  expect([bodies.length, await far.depth("orders", "HQ"), await near.depth("HQ"), await near.depth("reports")]).toEqual(
    [total, 0, 0, 0],
  );
  expect(new Set(proxy.cuts)).toEqual(new Set(["request", "answer"]));
  for (const id of traced)
    expect((await near.api.tracing.timeline.query({ id })).route).toMatchObject([
      { from: "main", to: "HQ", status: "received" },
    ]);
});
