import type { Signalbox } from "../../client/index.ts";

/** A kind of traffic, which is put on the queue of its name. A message's body is its stream and its number. */
export interface Stream {
  name: string;
  /** Its part of all the messages. */
  share: number;
  /** Each message must reach the receiver; `order` says among which messages order holds. */
  webhook?: { order?: "all" | "group" };
  /** Each message must be on each of these queues exactly once when the run ends, and in order. */
  lands?: { queue: string; manager?: string; tenant: "near" | "far" }[];
  /** Each message must be received: by a reader that is always there, or by one that a trigger event starts. */
  read?: "always" | "triggered";
}

export const GROUPS = 200;

export const streams: Stream[] = [
  { name: "plain", share: 0.5, webhook: {} },
  { name: "grouped", share: 0.2, webhook: { order: "group" } },
  { name: "serial", share: 0.01, webhook: { order: "all" } },
  {
    name: "transacted",
    share: 0.01,
    webhook: { order: "all" },
    lands: ["copy-a", "copy-b"].map((queue) => ({ queue, tenant: "near" })),
  },
  { name: "peeked", share: 0.08, webhook: {}, read: "always" },
  { name: "on-demand", share: 0.05, read: "triggered" },
  { name: "remote", share: 0.15, lands: [{ queue: "in", manager: "FAR", tenant: "far" }] },
];

export interface Tenants {
  near: Signalbox;
  far: Signalbox;
}

export async function defineStreams({ near, far }: Tenants, receiverUrl: string, farUrl: string): Promise<void> {
  const put = (path: string, settings: object = {}): Promise<unknown> => near.request("PUT", `/v1/${path}`, settings);
  const endpoint = { timeoutSeconds: 2, retry: { delaysSeconds: Array(100).fill(0.05) } };
  const triggers = {
    plain: {},
    grouped: {},
    serial: { serialized: true },
    transacted: { processing: "transactional" },
    peeked: { processing: "peek" },
  };
  await Promise.all(["copy-a", "copy-b"].map((queue) => put(`queues/${queue}`)));
  await put("rules/copy", { action: { type: "forward", queues: ["copy-a", "copy-b"] } });
  for (const [name, trigger] of Object.entries(triggers)) {
    await put(`queues/${name}`, { backoutThreshold: 0 });
    await put(`endpoints/${name}`, { ...endpoint, url: `${receiverUrl}/${name}` });
    await put(`rules/${name}`, { conditions: ["json.n >= 0"], action: { type: "webhook", endpoint: name } });
    await put(`triggers/${name}`, { ...trigger, queue: name, rules: name === "transacted" ? ["copy", name] : [name] });
  }

  await put("endpoints/start-reader", { ...endpoint, url: `${receiverUrl}/start-reader` });
  await put("processes/reader", { endpoint: "start-reader" });
  await put("queues/on-demand", { backoutThreshold: 0, triggering: { type: "first", process: "reader" } });

  await far.request("PUT", "/v1/managers/FAR", {});
  await far.request("PUT", "/v1/queues/in?manager=FAR", {});
  await far.request("PUT", "/v1/channels/LINK?manager=FAR", { type: "receiver" });
  const { credential } = await far.request<{ credential: string }>(
    "POST",
    "/v1/channels/LINK/credentials?manager=FAR",
    { queues: ["in"] },
  );
  await put("queues/FAR", { type: "transmission", triggering: { type: "first" } });
  await put("queues/remote", { type: "remote", remoteQueue: "in", remoteManager: "FAR" });
  await put("channels/LINK", {
    type: "sender",
    transmissionQueue: "FAR",
    disconnectInterval: 1,
    shortRetryInterval: 1,
    longRetryInterval: 1,
  });
  await near.request("POST", "/v1/channels/LINK/pair", { url: farUrl, credential });
}
