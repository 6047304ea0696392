import type { Definition } from "../../catalog/kinds.ts";
import { type Endpoint, webhookOf } from "../../catalog/webhook-of.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import type { Settlement, Work } from "../../engine/lanes/claim.ts";
import { noteProgress } from "../../engine/lanes/settle-claim.ts";
import { consume } from "../../engine/messages/consume.ts";
import { fullFailure } from "../../engine/messages/copies.ts";
import { deadLetter } from "../../engine/messages/dead-letter.ts";
import { type Delivery, isResting, ownGroupOf } from "../../engine/messages/delivery.ts";
import { type ActionProgress, BUILT_IN } from "../../engine/messages/delivery-data.ts";
import { endStay } from "../../engine/messages/end-stay.ts";
import { UNCHANGED } from "../rules/render-action.ts";
import { callWebhook } from "../triggers/call-webhook.ts";
import { beginPass, noteFault, type Pass, type PassHost } from "../triggers/pass.ts";
import { savePass, settlementOf, settlePass } from "../triggers/settle-pass.ts";
import type { Unparker } from "../triggers/unparker.ts";
import { publishExhausted } from "./events.ts";
import { wantsLabel } from "./label-pattern.ts";
import { putOnQueue } from "./put-on-queue.ts";
import { conditionFailure, testConditions } from "./test-conditions.ts";

type Subscription = Definition<"subscription">;

export interface TopicHost extends PassHost {
  unparker: Unparker;
}

const UNWANTED: Settlement = {
  apply: (ledger, copy) => endStay(ledger, copy, { type: "discarded", cause: "unwanted" }),
};

/** Goes by the commit's own settings, since a subscription can be deleted during a call, or restored by a failover. */
function isUnsubscribed(ledger: Ledger, { tenantId, data }: Delivery): boolean {
  return ledger.catalog(tenantId).byId("subscription", data.subscription as number)?.deleted ?? true;
}

function discardIfUnsubscribed(ledger: Ledger, copy: Delivery): void {
  if (isUnsubscribed(ledger, copy)) endStay(ledger, copy, { type: "discarded", cause: "unsubscribed" });
}

/** Tests a copy against its subscription's labels and conditions. Gives a settlement only if it is not to be sent. */
async function decide(host: PassHost, work: Work, subscription: Subscription): Promise<Settlement | undefined> {
  if (!wantsLabel(subscription.settings.labels, work.message.label ?? "")) return UNWANTED;
  const [verdict] = await testConditions(host, work, [subscription]);
  if (verdict?.kind === "noMatch") return UNWANTED;
  if (verdict?.kind !== "error") return undefined;
  const { reason, detail } = conditionFailure(subscription.name, verdict);
  return { apply: (ledger, copy) => deadLetter(ledger, copy, reason, detail) };
}

function settleOnQueue(ledger: Ledger, copy: Delivery, subscription: Subscription): void {
  const failure = putOnQueue(ledger, ledger.queue(copy), subscription, { ...copy, group: ownGroupOf(copy) });
  if (failure) deadLetter(ledger, copy, failure.reason, failure.detail);
  else consume(ledger, copy, "subscription");
}

function settleCall(
  { unparker }: TopicHost,
  ledger: Ledger,
  stored: Delivery,
  pass: Pass,
  subscription: Subscription,
): void {
  const action = pass.actions[0] as ActionProgress;
  if (action.status !== "done" && isUnsubscribed(ledger, stored)) {
    savePass(ledger, stored, pass);
    discardIfUnsubscribed(ledger, ledger.latest(stored) as Delivery);
    return;
  }
  // A copy with a group was checked against the subscription's `maxDepth` when it was made.
  const waitsFirst = action.status === "pending" && !stored.data.actions && stored.group === null;
  const full = waitsFirst ? fullFailure(ledger, ledger.queue(stored), subscription) : undefined;
  settlePass(ledger, stored.data.undecided ? noteProgress(ledger, stored, { undecided: undefined }) : stored, pass);
  if (action.status === "failed") publishExhausted(ledger, subscription, pass.message, action);
  const left = action.status === "pending" ? ledger.latest(stored) : undefined;
  if (full && left && isResting(left)) deadLetter(ledger, left, full.reason, full.detail);
  else if (left?.state === "parked") ledger.afterCommit(() => unparker.noteCopy(left, subscription.id));
}

/**
 * Sends one subscription's copy to its webhook, as a pass with one action. The copy for a subscribed queue comes here
 * only when it is sent again.
 */
export async function sendCopy(host: TopicHost, work: Work): Promise<Settlement> {
  const { delivery, message, watch } = work;
  const catalog = host.catalogs.cached(delivery.tenantId);
  const subscription = catalog.byId("subscription", delivery.data.subscription as number);
  if (!subscription || subscription.deleted) return { apply: discardIfUnsubscribed };
  const declined = delivery.data.undecided ? await decide(host, work, subscription) : undefined;
  if (declined) return declined;
  if (subscription.settings.queue) return { apply: (ledger, copy) => settleOnQueue(ledger, copy, subscription) };

  const pass = beginPass(catalog, delivery, message, watch);
  const [trigger, rule] = [delivery.queueId, subscription.id];
  pass.actions[0] ??= { trigger, rule, version: BUILT_IN, status: "pending", copies: 0, attempts: 0, failures: 0 };
  const [action] = pass.actions;
  if (action.status === "pending" && (action.retryAt ?? 0) <= host.clock.now()) {
    const [endpoint, batch] = [webhookOf(subscription) as Endpoint, subscription.settings.webhook?.batch ?? undefined];
    const webhook = { endpoint, batch, content: UNCHANGED, transactional: false };
    await callWebhook(host, work, pass, action, webhook, work.interrupted).catch((error: unknown) =>
      noteFault(host, pass, error),
    );
  }
  return settlementOf(pass, (ledger, stored) => settleCall(host, ledger, stored, pass, subscription));
}
