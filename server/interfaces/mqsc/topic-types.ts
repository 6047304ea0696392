import type { Draft } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { addressFrom, parseAddress } from "../../catalog/names.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { QueueSettings } from "../../catalog/settings/queue.ts";
import {
  defineSubscription,
  deleteSubscription,
  SubscriptionInput,
} from "../../delivery/topics/define-subscription.ts";
import { defineQueue, deleteQueue, QueueInput } from "../../engine/queues/define-queue.ts";
import { ledLabel } from "../../engine/routing/topic-string.ts";
import { invalidField, Refusal } from "../../platform/errors.ts";
import { ATTRIBUTES } from "./attributes.ts";
import { type Fields, inputOf, type ObjectType } from "./object-type.ts";
import { conditionOfSelector } from "./selector.ts";
import { SKIPPED } from "./skipped-attributes.ts";
import { wantedByCharacters, wantedByLevels } from "./topic-conditions.ts";

// An IBM MQ manager has one tree of topic strings. Here that is one topic, and a topic string is a label on it. A TOPIC
// is an alias for that topic which leads labels with its string, and a SUB is a subscription to it.

export const BASE_TOPIC = "SYSTEM.BASE.TOPIC";

/** A topic that was made outside MQSC is a TOPIC too: the root of a tree of its own. */
export function isTopicObject(entry: Entry | undefined): boolean {
  const settings = entry?.kind === "queue" ? (entry as Entry<"queue">).settings : undefined;
  return settings?.type === "topic" || Boolean(settings?.topicString);
}

function requireBaseTopic(draft: Draft, manager: string): void {
  const type = draft.find("queue", BASE_TOPIC, manager)?.settings.type;
  if (!type) defineQueue(draft, { ...QueueSettings.parse({ type: "topic" }), name: BASE_TOPIC, manager });
  else if (type !== "topic") throw new Refusal("conflict", `"${BASE_TOPIC}" must be a topic, and is a queue.`);
}

function saveTopic(draft: Draft, ref: ManagerRef, fields: Fields): void {
  const before = draft.find("queue", ref.name, ref.manager)?.settings;
  const input = inputOf(QueueInput, { ...fields, topicString: fields.topicString || undefined }, ref);
  if (before && before.topicString !== input.topicString)
    throw invalidField("topicString", "cannot change. Delete the topic first.");
  if (before) {
    defineQueue(draft, { ...input, type: before.type, target: before.target, labels: before.labels });
    return;
  }
  if (!input.topicString) throw invalidField("topicString", "is needed, and cannot be blank.");
  requireBaseTopic(draft, ref.manager);
  defineQueue(draft, { ...input, type: "alias", target: BASE_TOPIC, labels: undefined });
}

export const TOPIC: ObjectType = {
  kind: "queue",
  attributes: ATTRIBUTES.topic,
  skipped: SKIPPED.topic,
  initial: {},
  fieldsOf: (_, { settings }) => settings,
  settingsOf: (ref, fields) => inputOf(QueueInput, fields, ref),
  save: saveTopic,
  remove: deleteQueue,
};

/** A condition keeps what it was made from in a comment, for DISPLAY and for whoever reads it. */
function madeFrom(attribute: string, value: string, condition: string): string {
  return `// ${attribute} ${JSON.stringify(value)}\n${condition}`;
}

function sourceIn(conditions: string[], attribute: string): string | undefined {
  const lead = `// ${attribute} `;
  const comment = conditions.find((it) => it.startsWith(lead))?.split("\n")[0];
  try {
    return comment && String(JSON.parse(comment.slice(lead.length)));
  } catch {
    // A person has edited it.
    return undefined;
  }
}

const BY_CHARACTERS = "WSCHEMA(CHAR) TOPICSTR";

/** The topic, labels and conditions that a DEFINE's attributes stand for. */
function wantedBy(draft: Draft, manager: string, fields: Fields): Fields {
  const { topicObject, topicString, scheme, selector } = fields as Record<string, string | undefined>;
  if (!topicObject && !topicString) throw invalidField("topicString", "is needed, unless TOPICOBJ is given.");
  const name = topicObject || BASE_TOPIC;
  if (name === BASE_TOPIC) requireBaseTopic(draft, manager);
  const object = draft.find("queue", name, manager);
  if (!object || !isTopicObject(object))
    throw invalidField("topicObject", `There is no topic "${name}". Define it first.`);
  const whole = ledLabel(object.settings.topicString ?? "", topicString);
  const topic = object.settings.target ?? name;
  if (!whole && topic === BASE_TOPIC) throw invalidField("topicString", "is needed, since the topic object has none.");
  const byCharacters = scheme === "CHAR";
  const { label, condition } = (byCharacters ? wantedByCharacters : wantedByLevels)(whole);
  const conditions = [
    whole && condition && madeFrom(byCharacters ? BY_CHARACTERS : "TOPICSTR", whole, condition),
    selector && madeFrom("SELECTOR", selector, conditionOfSelector(selector)),
  ];
  return { topic, labels: whole ? [label] : [], conditions: conditions.filter(Boolean) };
}

function saveSubscription(draft: Draft, ref: ManagerRef, fields: Fields): void {
  const { destination: name, destinationManager } = fields as Record<string, string | undefined>;
  if (!name && !fields.webhook) throw invalidField("destination", "is needed: the queue that gets the messages.");
  const manager = destinationManager || ref.manager;
  const queue = name ? addressFrom(ref.manager, { name, manager }) : null;
  // Only ALTER begins with the stored settings.
  const wanted = fields.topic ? {} : wantedBy(draft, ref.manager, fields);
  defineSubscription(draft, inputOf(SubscriptionInput.strip(), { ...fields, ...wanted, queue }, ref));
}

export const SUB: ObjectType = {
  kind: "subscription",
  attributes: ATTRIBUTES.subscription,
  skipped: SKIPPED.subscription,
  fixed: ["TOPICOBJ", "TOPICSTR", "WSCHEMA", "SELECTOR"],
  initial: {},
  fieldsOf(_, entry) {
    const { queue, ...settings } = (entry as Entry<"subscription">).settings;
    const destination = queue ? parseAddress(queue, "") : undefined;
    const characters = sourceIn(settings.conditions, BY_CHARACTERS);
    return {
      ...settings,
      topicObject: settings.topic === BASE_TOPIC ? null : settings.topic,
      topicString: characters ?? settings.labels.join(", "),
      scheme: characters ? "CHAR" : "TOPIC",
      selector: sourceIn(settings.conditions, "SELECTOR"),
      destination: destination?.name,
      destinationManager: destination?.manager,
    };
  },
  settingsOf: (ref, fields) => inputOf(SubscriptionInput, fields, ref),
  save: saveSubscription,
  remove: deleteSubscription,
};
