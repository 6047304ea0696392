import { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { QueueSettings } from "../../catalog/settings/queue.ts";
import { isTopic } from "../../catalog/shown-kind.ts";
import { SubscriptionInput } from "../../delivery/topics/define-subscription.ts";
import { TopicInput } from "../../delivery/topics/define-topic.ts";
import { defineQueue, QueueInput } from "../../engine/queues/define-queue.ts";
import { refuseCustomers } from "./customers-part.ts";
import { SECTIONS, type Section } from "./sections.ts";

/** One list of a configuration file. Queues and topics are of one kind, and have a list each. */
export interface FileSection extends Section {
  noun: string;
  holds(entry: Entry): boolean;
}

const QueueItem = QueueInput.omit({ labels: true }).extend({
  type: z
    .enum(QueueSettings.shape.type.unwrap().exclude(["topic"]).options, {
      error: ({ input }) => (input === "topic" ? 'a topic belongs in the list "topics"' : undefined),
    })
    .default("local"),
});

const SubscriptionItem = SubscriptionInput.extend({
  customer: z.null("customers' subscriptions are no part of a file. Make them over the API.").default(null),
});

/** As in the list of queues, an item may change the type of what has its name. */
function defineTopicItem(draft: Draft, input: z.infer<typeof TopicInput>): void {
  const before = draft.find("queue", input.name, input.manager);
  defineQueue(draft, {
    ...(before && isTopic(before) ? before.settings : QueueSettings.parse({ type: "topic" })),
    ...input,
  });
}

function listsOf(section: Section): FileSection[] {
  const { kind, define, remove } = section;
  const whole = { ...section, noun: kind, holds: (entry: Entry) => entry.kind === kind };
  if (kind === "queue") {
    return [
      { ...whole, input: QueueItem, holds: (entry) => entry.kind === kind && !isTopic(entry) },
      { ...whole, key: "topics", noun: "topic", input: TopicInput, define: defineTopicItem, holds: isTopic },
    ];
  }
  if (kind !== "subscription") return kind === "customer" ? [] : [whole];
  const ifOwn =
    (edit: Section["remove"]) =>
    (draft: Draft, ref: ManagerRef): void => {
      refuseCustomers(draft, ref);
      edit(draft, ref);
    };
  return [{ ...whole, input: SubscriptionItem, define: ifOwn(define), remove: ifOwn(remove) }];
}

/** In an order in which each refers only to earlier ones. */
export const FILE_SECTIONS: FileSection[] = SECTIONS.flatMap(listsOf);

export function sectionHolding(entry: Entry): FileSection {
  return FILE_SECTIONS.find(({ holds }) => holds(entry)) as FileSection;
}
