import type { Signalbox } from "../../client/index.ts";
import { defineReported, reportedStream } from "./acknowledgements.ts";
import type { Stream, WebhookAt } from "./stream.ts";
import { defineTopic, topicStream } from "./topic.ts";

const asksToHear = () => "delivery" as const;

export const streams: Stream[] = [
  { name: "plain", share: 0.36, trigger: {} },
  { name: "batched", share: 0.07, batch: { max: 100, waitSeconds: 0.5 }, trigger: {} },
  { name: "batched-groups", share: 0.03, groups: 50, batch: { max: 20, waitSeconds: 0.5 }, trigger: {} },
  { name: "grouped", share: 0.2, groups: 200, trigger: {} },
  { name: "serial", share: 0.01, trigger: { serialized: true } },
  {
    name: "transacted",
    share: 0.01,
    trigger: { processing: "transactional" },
    asksToHear,
    lands: ["copy-a", "copy-b"].map((queue) => ({ queue, tenant: "near" })),
  },
  { name: "peeked", share: 0.08, trigger: { processing: "peek" }, read: "always" },
  { name: "on-demand", share: 0.05, read: "triggered" },
  { name: "remote", share: 0.129, lands: [{ queue: "in", manager: "FAR", tenant: "far" }] },
  // A backlog in one group that is larger than a lane holds at once.
  { name: "bursts", share: 0.01, burst: 2000, groups: 1, trigger: {} },
  { name: "delayed", share: 0.02, groups: 50, delaySeconds: (number) => (number % 7 === 0 ? 0.8 : 0), trigger: {} },
  // Some calls outlast their message's time to live, and other messages expire while their trigger or endpoint is off.
  {
    name: "expiring",
    perSecond: 20,
    ttlSeconds: 2,
    answerMs: (number) => (number % 5 === 0 ? 2300 : 0),
    trigger: {},
    asksToHear,
  },
  // Whenever its trigger is disabled, the reader takes what waits, while calls are under way.
  { name: "contested", perSecond: 20, answerMs: () => 1000, trigger: {}, read: "always", asksToHear },
  { name: "commanded", share: 0.001, burst: 20, command: true, trigger: { serialized: true } },
  topicStream,
  reportedStream,
];

/** Into how many lines a stream's messages are dealt, each of which must keep its order. 0 if none must. */
export function linesOf({ groups = 0, trigger }: Stream): number {
  return trigger?.serialized || trigger?.processing === "transactional" ? 1 : groups;
}

export const INITIATION_QUEUE = "init";

export interface Tenants {
  near: Signalbox;
  far: Signalbox;
}

interface Outside {
  webhookAt: WebhookAt;
  farUrl: string;
  program: string;
}

const retry = { delaysSeconds: Array(100).fill(0.05) };

export function webhooksAt(receiverUrl: string): WebhookAt {
  return (path) => ({ url: `${receiverUrl}/${path}`, timeoutSeconds: 2, retry });
}

/** A channel from one tenant's manager to the other's, whose credential lists `queues`. */
async function defineChannel(
  name: string,
  [sender, from]: [Signalbox, string],
  [receiver, to]: [Signalbox, string],
  { url, queues }: { url: string; queues: string[] },
): Promise<void> {
  const path = `/v1/channels/${name}`;
  await receiver.request("PUT", `${path}?manager=${to}`, { type: "receiver" });
  const issued = await receiver.request<{ credential: string }>("POST", `${path}/credentials?manager=${to}`, {
    queues,
  });
  await sender.request("PUT", `/v1/queues/${to}?manager=${from}`, {
    type: "transmission",
    triggering: { type: "first" },
  });
  const intervals = { disconnectInterval: 1, shortRetryInterval: 1, longRetryInterval: 1 };
  await sender.request("PUT", `${path}?manager=${from}`, { type: "sender", transmissionQueue: to, ...intervals });
  await sender.request("POST", `${path}/pair?manager=${from}`, { url, credential: issued.credential });
}

export async function defineStreams({ near, far }: Tenants, { webhookAt, farUrl, program }: Outside): Promise<void> {
  const put = (path: string, settings: object = {}): Promise<unknown> => near.request("PUT", `/v1/${path}`, settings);
  await Promise.all(["copy-a", "copy-b"].map((queue) => put(`queues/${queue}`)));
  await put(`queues/${INITIATION_QUEUE}`, { backoutThreshold: 0 });
  await put("rules/copy", { action: { type: "forward", queues: ["copy-a", "copy-b"] } });
  await put("rules/never", { conditions: ["json.n < 0"], action: { type: "forward", queues: ["copy-a"] } });
  for (const stream of streams) {
    const { name, trigger, command, answerMs, batch } = stream;
    if (!trigger) continue;
    await put(`queues/${name}`, { backoutThreshold: 0 });
    await put(`endpoints/${name}`, {
      ...webhookAt(name),
      ...(answerMs && { timeoutSeconds: 6 }),
    });
    const action = command
      ? { type: "command", initiationQueue: INITIATION_QUEUE, program, args: ["${json.n}"], retry }
      : { type: "webhook", endpoint: name, batch };
    await put(`rules/${name}`, { conditions: ["json.n >= 0"], action });
    await put(`triggers/${name}`, { ...trigger, queue: name, rules: rulesOf(stream) });
  }

  await defineTopic(near, webhookAt);

  await put("endpoints/start-reader", webhookAt("start-reader"));
  await put("processes/reader", { endpoint: "start-reader" });
  await put("queues/on-demand", { backoutThreshold: 0, triggering: { type: "first", process: "reader" } });

  await far.request("PUT", "/v1/managers/FAR", {});
  await far.request("PUT", "/v1/queues/in?manager=FAR", {});
  await defineChannel("LINK", [near, "main"], [far, "FAR"], { url: farUrl, queues: ["in", "reported", "acks@main"] });
  await put("queues/remote", { type: "remote", remoteQueue: "in", remoteManager: "FAR" });
  await defineReported(near, far);
  await defineChannel("BACK", [far, "FAR"], [near, "main"], { url: farUrl, queues: ["acks"] });
}

export function rulesOf({ name, lands }: Stream): string[] {
  return lands ? ["copy", name] : [name];
}
