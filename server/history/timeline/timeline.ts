import { z } from "zod";
import { sendersOf } from "../../delivery/channels/find-channels.ts";
import type { Caller } from "../../engine/caller.ts";
import { MessageClass, publicId } from "../../engine/messages/message.ts";
import { MessageView, messageView } from "../../engine/messages/message-view.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { Refusal } from "../../platform/errors.ts";
import { RuleExplainer } from "./explain-rules.ts";
import { explainWait, Wait } from "./explain-wait.ts";
import { type History, loadHistories } from "./load-history.ts";
import { tellHistory } from "./tell-history.ts";
import { TimelineEvent } from "./timeline-event.ts";
import { Hop, traceRoute } from "./trace-route.ts";
import { Viewer } from "./viewer.ts";

const Relation = z.enum(["forward", "reply", "command", "replay", "triggerEvent", "report"]);

export const Timeline = z.object({
  message: MessageView,
  events: z.array(TimelineEvent).describe("Of the message and of those related to it, oldest first."),
  waiting: z.array(Wait).describe("Where the message and those made from it are now, and why."),
  related: z.array(
    z.object({
      id: z.string(),
      direction: z.enum(["ancestor", "descendant"]),
      parentId: z.string().nullable(),
      relation: Relation.nullable().describe("How it was made from its parent."),
      label: z.string(),
      class: MessageClass,
    }),
  ),
  route: z.array(Hop).describe("Its hops between managers, by hop count."),
  reportOf: z.string().nullable().describe("Of a report: the message whose timeline it belongs to."),
  truncated: z.boolean().describe("There were more events or related messages than one timeline holds."),
});
export type Timeline = z.infer<typeof Timeline>;

async function waitsOf({ services, catalog }: Caller, viewer: Viewer, histories: History[]): Promise<Wait[]> {
  const stays = histories
    .flatMap(({ deliveries }) => deliveries)
    .flatMap((delivery) => {
      const queue = catalog.byId("queue", delivery.queueId);
      return queue && viewer.queue(queue.id) ? { queue, delivery } : [];
    });
  if (stays.length === 0) return [];
  const ids = stays.flatMap(({ queue }) => [queue, ...sendersOf(catalog, queue)]).map(({ id }) => id);
  const states = await readStates(services.pool, catalog.tenantId, ids);
  return stays.map(({ queue, delivery }) => ({
    ...explainWait(catalog, queue, delivery, states),
    messageId: publicId(delivery.messageId),
  }));
}

/** The message where it waits, or else where it was last seen. */
function viewOf(viewer: Viewer, { message, deliveries, steps }: History): MessageView {
  const waiting = deliveries.find(({ queueId, data }) => !data.shadow && viewer.queue(queueId));
  const { queueId, crossing, sentAt } = message.properties;
  const arrivals = steps.filter(({ step }) => step.type === "arrived" || step.type === "transferredIn");
  const seen = [{ queueId, at: crossing?.at ?? sentAt }, ...arrivals].findLast((it) => viewer.queue(it.queueId));
  const stay = waiting ?? { queueId: seen?.queueId ?? 0, arrivedAt: seen?.at ?? sentAt, data: {} };
  const view = messageView(viewer.catalog, message, stay);
  if (view.deadLetter && !viewer.queue(waiting?.data.deadLetter?.queueId)) view.deadLetter.queue = "";
  return view;
}

export async function timelineOf(caller: Caller, id: string): Promise<Timeline> {
  const { services, catalog, scope } = caller;
  const viewer = new Viewer(catalog, scope);
  const explainer = new RuleExplainer(services, viewer);
  const { histories, truncated } = await loadHistories(caller, id);
  const told = new Map<History, TimelineEvent[]>();
  for (const history of histories) {
    const events = await tellHistory(viewer, explainer, history);
    if (events.length > 0) told.set(history, events);
  }
  const [own] = histories;
  if (!own || !told.has(own)) {
    throw new Refusal("not_found", `There is no message ${publicId(id)}. Its retention may have ended.`);
  }

  const ancestors: History[] = [];
  for (const history of histories) {
    if (history.message.id === (ancestors[0] ?? own).message.properties.parent?.id) ancestors.unshift(history);
  }
  const downwards = histories.filter((history) => !ancestors.includes(history));
  const visible = [...ancestors, ...downwards].filter((history) => told.has(history));
  const { parent } = own.message.properties;
  return {
    message: viewOf(viewer, own),
    // The sort is stable, so within one millisecond a cause stays before its effect.
    events: visible.flatMap((history) => told.get(history) ?? []).sort((a, b) => Date.parse(a.at) - Date.parse(b.at)),
    waiting: await waitsOf(caller, viewer, downwards),
    related: visible
      .filter((history) => history !== own)
      .map((history) => {
        const { id: relatedId, label, properties } = history.message;
        return {
          id: publicId(relatedId),
          direction: ancestors.includes(history) ? "ancestor" : "descendant",
          parentId: properties.parent ? publicId(properties.parent.id) : null,
          relation: properties.parent?.relation ?? null,
          label: label ?? "",
          class: properties.class ?? "normal",
        };
      }),
    route: traceRoute(viewer, own),
    reportOf: parent?.relation === "report" ? publicId(parent.id) : null,
    truncated,
  };
}
