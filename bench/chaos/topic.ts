import type { Signalbox } from "../../client/index.ts";
import type { Patch, Stream, Subscription, WebhookAt } from "./stream.ts";

const TOPIC = "published";
const GROUPS = 10;
/** Each has a webhook, so a message for all is copied in several commits. */
const CUSTOMERS = 420;
/** The first few customers also get messages of their own. */
const BUSY_CUSTOMERS = 8;
const FOR_ALL_EVERY = 400;
const LABELS = ["invoice.paid", "invoice.sent", "order.made", "invoice.paid", "order.made"];

function labelOf(number: number): string {
  // A message for all must not always have the same label.
  return `${LABELS[(number + Math.floor(number / FOR_ALL_EVERY)) % LABELS.length]}`;
}

function customerOf(number: number): string | undefined {
  if (number % FOR_ALL_EVERY === 0) return "*";
  const turn = number % (BUSY_CUSTOMERS + 1);
  return turn < BUSY_CUSTOMERS ? `customer-${turn}` : undefined;
}

function ofCustomer(index: number): Subscription {
  const [customer, picky] = [`customer-${index}`, index % 2 === 1];
  return {
    settings: { customer, labels: picky ? ["invoice.*"] : [] },
    wants: (number) =>
      ["*", customer].includes(`${customerOf(number)}`) && !(picky && labelOf(number) === "order.made"),
  };
}

/** It calls the receiver's path of its name or, if it is read, fills the queue of its name. */
function subscriber(name: string, subscription: Subscription, read?: "always"): Stream {
  return { name, groups: GROUPS, subscription, read };
}

const audit = subscriber("audit", { settings: { conditions: ["appSpecific > 2"] }, wants: (number) => number % 7 > 2 });
const ledger = subscriber(
  "ledger",
  { settings: { labels: ["*.paid"] }, wants: (number) => labelOf(number) === "invoice.paid" },
  "always",
);
const hooks = Array.from({ length: CUSTOMERS }, (_, index) => subscriber(`hook-${index}`, ofCustomer(index)));
const inbox = subscriber("inbox", ofCustomer(1), "always");
const transient = subscriber("transient", { ...ofCustomer(2), transient: true });
/** Those whose settings are changed: the first and the last that a message for all reaches, and some between. */
const changed = [audit, ledger, inbox, ...hooks.filter((_, index) => index < 2 || index % 200 === 0)];

export const topicStream: Stream = {
  name: TOPIC,
  share: 0.03,
  groups: GROUPS,
  optionsOf: (number) => ({ label: labelOf(number), customer: customerOf(number), appSpecific: number % 7 }),
  subscribers: [audit, ledger, ...hooks, inbox, transient],
};

function settingsOf({ name, subscription, read }: Stream, webhookAt: WebhookAt): object {
  return { name, topic: TOPIC, ...subscription?.settings, ...(read ? { queue: name } : { webhook: webhookAt(name) }) };
}

export async function defineTopic(tenant: Signalbox, webhookAt: WebhookAt): Promise<void> {
  const { subscribers = [] } = topicStream;
  await tenant.request("PUT", `/v1/topics/${TOPIC}`, {});
  for (const { name } of subscribers.filter(({ read }) => read))
    await tenant.request("PUT", `/v1/queues/${name}`, { backoutThreshold: 0 });
  const customers = hooks.map(({ subscription }) => ({ name: subscription?.settings.customer }));
  await tenant.request("POST", "/v1/customers", { customers });
  await tenant.request("POST", "/v1/subscriptions", {
    subscriptions: subscribers.map((it) => settingsOf(it, webhookAt)),
  });
}

/** Sequences of changes that alter no message's rightful outcome. */
export function topicChanges(serial: number, webhookAt: WebhookAt): Patch[][] {
  const remake: Patch[] = [
    [`subscriptions/${transient.name}`, {}, "DELETE"],
    [`subscriptions/${transient.name}`, settingsOf(transient, webhookAt), "PUT"],
  ];
  return changed.flatMap((stream) => [...editsOf(stream, serial), remake]);
}

function editsOf({ name, subscription, read }: Stream, serial: number): Patch[][] {
  const { labels = [], conditions = [] } = subscription?.settings ?? {};
  const patch = (settings: object): Patch => [`subscriptions/${name}`, settings];
  const pause = [true, false].map((paused) => patch({ webhook: { paused } }));
  return [
    [patch({ conditions: [...conditions, `json.n >= -${serial}`] }), patch({ conditions })],
    [patch({ labels: [...(labels.length > 0 ? labels : ["*"]), `unused.${serial}`] })],
    [patch({ maxDepth: 5_000_000 + serial })],
    ...(read ? [] : [pause, pause]),
  ];
}

/** The subscriptions that a change may have left paused. */
export const PAUSED_AT_TIMES = changed.flatMap(({ name, read }) => (read ? [] : name));
