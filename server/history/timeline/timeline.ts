import { z } from "zod";
import type { Caller } from "../../engine/caller.ts";
import { MessageClass, publicId } from "../../engine/messages/message.ts";
import { MessageView, messageView } from "../../engine/messages/message-view.ts";
import { invalidField } from "../../platform/errors.ts";
import { Cause } from "../causes/cause.ts";
import type { Facts } from "../causes/facts.ts";
import { findCauses } from "../causes/find-causes.ts";
import { loadFacts } from "../causes/load-facts.ts";
import { loadMisses, withDeclined } from "../causes/load-misses.ts";
import { noSuchMessage } from "../search/find-messages.ts";
import { findSubscriptions, idsOf, type Recipients } from "../search/find-subscriptions.ts";
import { RuleExplainer } from "./explain-rules.ts";
import { explainWait, Wait } from "./explain-wait.ts";
import { type History, loadHistories } from "./load-history.ts";
import { markLostReports } from "./mark-lost-reports.ts";
import { Copies, copiesOf } from "./tell-copies.ts";
import { tellHistory } from "./tell-history.ts";
import { TimelineEvent } from "./timeline-event.ts";
import { Hop, traceRoute } from "./trace-route.ts";
import { Viewer } from "./viewer.ts";

const Relation = z.enum(["forward", "reply", "command", "replay", "triggerEvent", "report"]);

export const Timeline = z.object({
  message: MessageView,
  causes: z
    .array(Cause)
    .describe("What became of it and of those made from it, with root causes and fixes. Gravest first."),
  events: z.array(TimelineEvent).describe("Of the message and of those related to it, oldest first."),
  waiting: z.array(Wait).describe("Where the message and those made from it are now, and why."),
  copies: z.array(Copies).describe("For each topic that it came to: what became of its subscriptions' copies."),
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

function waitsOf({ viewer: { catalog }, stories, states }: Facts): Wait[] {
  return stories.flatMap(({ id: messageId, deliveries }) =>
    deliveries.flatMap((delivery) => {
      const queue = catalog.byId("queue", delivery.queueId);
      return queue ? { ...explainWait(catalog, queue, delivery, states), messageId } : [];
    }),
  );
}

/** The message where it waits, or else where it was last seen. */
function viewOf(viewer: Viewer, { message, deliveries, steps, topics }: History, withBody: boolean): MessageView {
  const topic = topics.find((id) => viewer.queue(id));
  // A published message is in many places at once, and belongs to its topic.
  const stored = deliveries.find(
    ({ queueId, data }) => !data.shadow && viewer.queue(queueId) && (topic ?? queueId) === queueId,
  );
  const waiting = stored && viewer.delivery(stored);
  const { queueId, crossing, sentAt } = message.properties;
  const arrivals = steps.filter(({ step }) => step.type === "arrived" || step.type === "transferredIn");
  const seen = [{ queueId, at: crossing?.at ?? sentAt }, ...arrivals].findLast(
    (it) => viewer.queue(it.queueId) && (topic ?? it.queueId) === it.queueId,
  );
  const stay = waiting ?? { queueId: seen?.queueId ?? 0, arrivedAt: seen?.at ?? sentAt, data: {} };
  const view = withBody
    ? messageView(viewer.catalog, message, stay)
    : {
        ...messageView(viewer.catalog, { ...message, body: Buffer.alloc(0) }, stay),
        size: message.body.length,
        body: undefined,
      };
  if (view.deadLetter && !viewer.queue(waiting?.data.deadLetter?.queueId)) view.deadLetter.queue = "";
  return view;
}

export async function timelineOf(
  caller: Caller,
  { id, body: withBody, ...asked }: { id: string; body: boolean } & Recipients,
): Promise<Timeline> {
  const { services, catalog, scope } = caller;
  const viewer = new Viewer(catalog, scope);
  const explainer = new RuleExplainer(services, viewer);
  const only = await findSubscriptions(caller, asked);
  const { histories, truncated } = await loadHistories(caller, id, idsOf(only));
  const told = new Map<History, TimelineEvent[]>();
  for (const history of histories) {
    const events = await tellHistory(viewer, explainer, history);
    if (events.length > 0) told.set(history, events);
  }
  const [own] = histories;
  if (!own || !told.has(own)) throw noSuchMessage(id);

  if (only && !histories.some(({ topics }) => topics.some((topic) => viewer.queue(topic)))) {
    const field = asked.subscription === undefined ? "customer" : "subscription";
    throw invalidField(field, `the message has come to no topic that you may peek`);
  }
  const misses = await loadMisses(caller, viewer, explainer, histories, only && { ...asked, subscriptions: only });
  for (const [history, events] of told) told.set(history, withDeclined(events, misses));

  const ancestors: History[] = [];
  for (const history of histories) {
    if (history.message.id === (ancestors[0] ?? own).message.properties.parent?.id) ancestors.unshift(history);
  }
  const downwards = histories.filter((history) => !ancestors.includes(history));
  const visible = [...ancestors, ...downwards].filter((history) => told.has(history));
  const { parent } = own.message.properties;
  // The sort is stable, so within one millisecond a cause stays before its effect.
  const events = visible
    .flatMap((history) => told.get(history) ?? [])
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  await markLostReports(services.enginePool, viewer, events);
  const stories = downwards.map((history) => {
    const { message, deliveries } = history;
    const { properties } = message;
    return {
      id: publicId(message.id),
      properties,
      deliveries,
      events: told.get(history) ?? [],
      route: traceRoute(viewer, history),
    };
  });
  const copies = visible.flatMap((history) => copiesOf(viewer, history));
  const facts = {
    ...(await loadFacts(caller, viewer, own.message, stories)),
    copies,
    misses,
    narrowed: only !== undefined,
  };
  return {
    message: viewOf(viewer, own, withBody),
    causes: findCauses(facts, scope),
    events,
    waiting: waitsOf(facts),
    copies,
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
