import { expect } from "vitest";
import { link } from "./links.ts";
import { DEAD } from "./recovery.ts";
import type { TenantClient } from "./tenant-client.ts";
import { publish, subscribe } from "./topics.ts";
import type { World } from "./world.ts";

export const SOURCE_SECRET = "a secret";

/** Gives a tenant one object of every kind and messages in every state. The world must refuse every webhook call. */
export async function furnishTenant(world: World, tenant: TenantClient) {
  const { api } = tenant;
  const name = "a";
  const waits = { retry: { delaysSeconds: [86_400] } };
  await tenant.webhookTrigger({
    queue: name,
    processing: "retrieve",
    conditions: ['label == "call"'],
    endpoint: waits,
  });
  await tenant.webhookTrigger({ queue: "paused", processing: "retrieve", endpoint: { paused: true } });
  await tenant.webhookTrigger({ queue: "failing", processing: "retrieve", endpoint: { retry: { delaysSeconds: [] } } });
  await tenant.webhookTrigger({ queue: "picky", processing: "retrieve", conditions: ["false"], unmatched: "discard" });
  await api.triggers.put.mutate({ name: "dead", queue: DEAD, processing: "retrieve", rules: ["failing"] });
  const batch = { waitSeconds: 300 };
  await tenant.webhookTrigger({ queue: "batched", processing: "retrieve", endpoint: waits });
  await api.rules.put.mutate({ name: "batched", action: { type: "webhook", endpoint: "batched", batch } });
  await tenant.queue("plain");
  await tenant.queue("alias", { type: "alias", target: "plain" });
  await api.managers.put.mutate({ name });
  await tenant.queue("remote", { type: "remote", remoteQueue: "plain", remoteManager: name });
  await api.managers.put.mutate({ name: "far" });
  await link(tenant, "main", "far");
  await api.channels.put.mutate({ name, type: "receiver" });
  await api.processes.put.mutate({ name, endpoint: name });
  await api.alerts.put.mutate({ name, type: "deadLetters", endpoint: name });
  const credential = await api.channels.issueCredential.mutate({ name, queues: [name] });
  const source = await api.sources.put.mutate({ name, queue: "plain", provider: "github", secret: SOURCE_SECRET });
  await api.schedules.put.mutate({ name, cron: "0 0 29 2 *", queue: "plain", enabled: false });

  await api.topics.put.mutate({ name: "events", labels: [{ name: "plain" }] });
  await api.customers.put.mutate({ name });
  await subscribe(tenant, name, { customer: name }, waits);
  await subscribe(tenant, "failing", {}, { retry: { delaysSeconds: [] } });
  await api.subscriptions.put.mutate({ name: "plain", topic: "events", queue: "picky" });
  const published = await publish(
    tenant,
    ...["retrying", "waiting"].map((body) => ({ body, customer: name, group: "g" })),
  );

  const call = { body: '{"n":1}', contentType: "application/json", label: "call", group: "g" };
  const ids = [
    ...(await tenant.put(name, call, call, "unmatched", { body: "delayed", delaySeconds: 86_400 })),
    ...(await tenant.put(
      "plain",
      "consumed",
      "leased",
      { body: "", label: "purged" },
      { body: "", group: "erased" },
      "ready",
    )),
    ...(await tenant.put("paused", "parked")),
    ...(await tenant.put("batched", "batching")),
    ...(await tenant.put("picky", "discarded")),
    ...(await tenant.put("failing", "stuck", "redriven")),
  ];
  await world.runUntilIdle();
  await tenant.ack("plain", ...(await tenant.receive("plain", { max: 1 })));
  // Each receipt works once, and several routes need one.
  await tenant.put(name, ...Array.from({ length: 30 }, () => ({ body: "leased", priority: 9 })));
  await world.runUntilIdle();
  const lease = { max: 1, leaseSeconds: 3600 };
  const leased = [...(await tenant.receive("plain", lease)), ...(await tenant.receive(name, { ...lease, max: 30 }))];
  await api.triggers.patch.mutate({ name: "failing", enabled: false });
  await api.recovery.redrive.mutate({ id: ids.at(-1) ?? "" });
  await tenant.rest("POST", "/v1/messages/erase", { group: "erased" });
  const { job } = await api.recovery.purge.mutate({ name: "plain", label: "purged" });
  const status = async () => {
    await world.advance(1);
    return (await api.recovery.job.query({ id: job?.id ?? "" })).status;
  };
  await expect.poll(status, { interval: 20, timeout: 25_000 }).not.toBe("running");
  return {
    names: [
      name,
      name,
      name,
      name,
      "plain",
      "plain",
      "paused",
      "failing",
      "alias",
      "remote",
      "far",
      "main.far",
      DEAD,
      "events",
      "new",
    ],
    ids: [...ids, job?.id, credential.id, credential.id],
    published,
    receipts: leased.map(({ receipt }) => receipt),
    credential: credential.credential,
    sourceKey: source.url.split("/").at(-1),
  };
}

export type Furniture = Awaited<ReturnType<typeof furnishTenant>>;
