import type { inferRouterInputs } from "@trpc/server";
import type { AppRouter } from "../server/interfaces/routers/app-router.ts";
import type { TenantClient } from "./tenant-client.ts";
import type { World } from "./world.ts";

type ChannelOptions = Partial<inferRouterInputs<AppRouter>["channels"]["put"]>;

/** A triggered transmission queue named `to`, and the sender FROM.TO that empties it. */
export async function addSender(tenant: TenantClient, from: string, to: string, options: ChannelOptions = {}) {
  const sender = { name: `${from}.${to}`, manager: from };
  await tenant.queue(to, { manager: from, type: "transmission", triggering: { type: "first" } });
  await tenant.api.channels.put.mutate({ ...sender, type: "sender", transmissionQueue: to, ...options });
  return sender;
}

/** A channel between two managers of one tenant. */
export async function link(tenant: TenantClient, from: string, to: string, options?: ChannelOptions) {
  const sender = await addSender(tenant, from, to, options);
  await tenant.api.channels.put.mutate({ name: sender.name, manager: to, type: "receiver" });
  return sender;
}

/** A channel over HTTP, from a manager of `near` to one of `far`. */
export async function pair(
  [near, from]: [TenantClient, string],
  [far, to]: [TenantClient, string],
  { queues = ["*"], url = far.url, ...options }: ChannelOptions & { queues?: string[]; url?: string } = {},
) {
  const sender = await addSender(near, from, to, options);
  const receiver = { name: sender.name, manager: to };
  await far.api.channels.put.mutate({ ...receiver, type: "receiver" });
  const issued = await far.api.channels.issueCredential.mutate({ ...receiver, queues });
  await near.api.channels.pair.mutate({ ...sender, url, credential: issued.credential });
  return { sender, receiver, issued };
}

export async function addManagers(tenant: TenantClient, reportQueues: Record<string, string | null>) {
  for (const [name, reportQueue] of Object.entries(reportQueues))
    await tenant.api.managers.put.mutate({ name, reportQueue });
}

export async function putOn(tenant: TenantClient, manager: string, name: string, message: object = {}) {
  const { ids } = await tenant.api.queues.send.mutate({ name, manager, messages: [{ body: "hello", ...message }] });
  return ids[0] as string;
}

/** Until messages have gone out, and their reports have come back. */
export async function settle(...worlds: World[]) {
  for (let round = 0; round < 2; round++) for (const world of worlds) await world.runUntilIdle();
  await worlds[0]?.runUntilIdle();
}

/** A batch of one message, written from the protocol's description. */
export function handMade(channel: string, number: number, properties: object, body: string) {
  const given = { id: "0".repeat(32), source: "HQ", sentAt: 0, contentType: "text/plain", priority: 3, ...properties };
  const messages = [[number, body.length, given]];
  const head = Buffer.from(JSON.stringify({ channel, manager: "HQ", stream: "by_hand", messages }));
  const length = Buffer.alloc(4);
  length.writeUInt32BE(head.length);
  return Buffer.concat([length, head, Buffer.from(body)]);
}
