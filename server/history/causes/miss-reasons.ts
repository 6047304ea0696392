import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import type { SubscriptionSettings } from "../../catalog/settings/subscription.ts";
import { wantsLabel } from "../../delivery/topics/label-pattern.ts";
import { isForSubscription } from "../../delivery/topics/subscribers.ts";
import { type Message, publicId } from "../../engine/messages/message.ts";
import { customerNameOf } from "../../engine/messages/subject-of.ts";
import type { ConditionExplanation } from "../../expressions/explain.ts";
import { isoTime } from "../../platform/clock.ts";
import { nearNames } from "../../platform/near-names.ts";
import { whyNot } from "../timeline/explain-rules.ts";
import type { Place } from "../timeline/timeline-event.ts";
import { subscriptionAsCallee } from "./callee.ts";
import type { Reason } from "./cause.ts";
import type { Offer } from "./fix.ts";
import { quoted } from "./wording.ts";

type Subscription = Definition<"subscription">;

/** Why a subscription got no copy of a publication, or why a customer had no subscription to get one. */
export interface Miss extends Reason {
  /** In its public form. */
  messageId: string;
  topic: Definition<"queue">;
  subscription?: string;
  condition?: ConditionExplanation;
}

/** A subscription as it was when a message was published. */
export interface AtTheTime {
  subscription: Subscription;
  /** Undefined if they are no longer known. */
  settings: SubscriptionSettings | undefined;
  /** When it was made, if that was afterwards. */
  madeLater: number | undefined;
  /** The publication's history records that one of this subscription's conditions did not hold. */
  declined: boolean;
  condition: ConditionExplanation | undefined;
}

/** The patterns that a typing error may have kept from matching. One with a wildcard is judged by what comes before it. */
export function nearPatterns(patterns: string[], label: string): string[] {
  return patterns.filter((pattern) => {
    const [stem = ""] = pattern.split(/[*+#]/);
    return stem !== "" && nearNames(stem === pattern ? label : label.slice(0, stem.length), [stem]).length > 0;
  });
}

function wantsOtherLabels(named: string, patterns: string[], label: string): string {
  const near = nearPatterns(patterns, label);
  if (near.length > 0) return `${named} wanted ${quoted(near)}, which its label "${label}" only resembles`;
  return `${named} wanted only ${quoted(patterns)}, and ${label ? `its label is "${label}"` : "it has no label"}`;
}

export function whyMissed(catalog: Catalog, message: Message, topic: Definition<"queue">, then: AtTheTime): Miss {
  const { subscription, settings, madeLater, declined, condition } = then;
  const { named, edit } = subscriptionAsCallee(subscription);
  const [messageId, label] = [publicId(message.id), message.label ?? ""];
  const miss = (kind: Reason["kind"], because: string, fixes: Offer[]): Miss => ({
    ...{ messageId, topic, subscription: subscription.name, condition },
    ...{ kind, because, fixes },
  });
  if (!declined && !isForSubscription(catalog, subscription, message)) {
    const customer = customerNameOf(catalog, message.properties);
    const whom = customer === undefined ? "it named no customer" : `it was for the customer "${customer}"`;
    return miss(
      "otherCustomer",
      `${whom}, and ${named} gets only what is for "${subscription.settings.customer}" or for all`,
      [],
    );
  }
  const send: Offer[] = subscription.deleted
    ? []
    : [{ type: "sendCopy", id: messageId, queue: topic.name, manager: topic.manager, subscription: subscription.name }];
  if (declined || condition) {
    const what = condition ? whyNot(condition).replace(/\.$/, "") : "a condition did not hold";
    return miss("conditionNotMet", `in ${named}, ${what}`, [...edit, ...send]);
  }
  if (madeLater !== undefined)
    return miss("subscribedLater", `${named} was made only later, at ${isoTime(madeLater)}`, send);
  if (settings && !wantsLabel(settings.labels, label))
    return miss("labelUnwanted", wantsOtherLabels(named, settings.labels, label), [...edit, ...send]);
  if (subscription.deleted) return miss("noSubscription", `${named} has been deleted`, []);
  return miss(
    "subscribedLater",
    `${named} did not want it then, and was changed at ${isoTime(subscription.updatedAt)}`,
    send,
  );
}

export function missesAt(misses: Miss[], { messageId, queue, manager }: Place): Miss[] {
  return misses.filter((it) => it.messageId === messageId && it.topic.name === queue && it.topic.manager === manager);
}
