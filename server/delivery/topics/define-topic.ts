import type { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import type { Entry, Index, Lookup } from "../../catalog/kinds.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { ListedLabels, QueueSettings } from "../../catalog/settings/queue.ts";
import { defineQueue } from "../../engine/queues/define-queue.ts";
import { Refusal } from "../../platform/errors.ts";
import { didYouMean } from "../../platform/near-names.ts";

/**
 * A topic is stored as a queue of the type "topic", so it can be named wherever a queue can. These of its settings
 * apply.
 */
export const TopicSettings = QueueSettings.pick({
  description: true,
  putEnabled: true,
  defaultPriority: true,
  retentionSeconds: true,
}).extend({ labels: ListedLabels.default([]) });

export const TopicInput = TopicSettings.extend(ManagerRef.shape);

const TOPICS: Index<"queue"> = {
  kind: "queue",
  groupsOf: ({ settings, manager }) => (settings.type === "topic" ? [manager] : []),
};

export function describeMissingTopic(
  lookup: Pick<Lookup, "where">,
  { name, manager }: ManagerRef,
  isQueue: boolean,
): string {
  const hint = isQueue
    ? " It is a queue."
    : didYouMean(
        name,
        lookup.where(TOPICS, manager).map((topic) => topic.name),
      );
  return `There is no topic "${name}".${hint}`;
}

export function getTopic<Topic extends Entry<"queue">>(
  lookup: Pick<Lookup, "where"> & { find(kind: "queue", name: string, manager: string): Topic | undefined },
  { name, manager }: ManagerRef,
): Topic {
  const found = lookup.find("queue", name, manager);
  if (found?.settings.type === "topic") return found;
  throw new Refusal("not_found", describeMissingTopic(lookup, { name, manager }, found !== undefined));
}

export function defineTopic(draft: Draft, { name, manager, ...settings }: z.infer<typeof TopicInput>): void {
  if ((draft.find("queue", name, manager)?.settings.type ?? "topic") !== "topic") {
    const message = `There is a queue named "${name}", and topics and queues share their names.`;
    throw new Refusal("conflict", message, { field: "name" });
  }
  defineQueue(draft, { ...QueueSettings.parse({ ...settings, type: "topic" }), name, manager });
}
