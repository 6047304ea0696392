import type { Catalog } from "../../catalog/catalog.ts";
import { subscriptionsByCustomer, subscriptionsByTopic } from "../../catalog/indexes.ts";
import { type Definition, type Index, keyOf } from "../../catalog/kinds.ts";
import { wantsLabel } from "../../delivery/topics/label-pattern.ts";
import { isForSubscription } from "../../delivery/topics/subscribers.ts";
import type { Caller } from "../../engine/caller.ts";
import { type Message, publicId } from "../../engine/messages/message.ts";
import type { PublishedStep } from "../../engine/messages/steps.ts";
import { subjectOf } from "../../engine/messages/subject-of.ts";
import type { ConditionExplanation } from "../../expressions/explain.ts";
import type { Recipients } from "../search/find-subscriptions.ts";
import { countsOf, tallyCopies } from "../timeline/count-copies.ts";
import type { RuleExplainer } from "../timeline/explain-rules.ts";
import type { History } from "../timeline/load-history.ts";
import type { RuleQuestion } from "../timeline/run-rule-again.ts";
import type { TimelineEvent } from "../timeline/timeline-event.ts";
import type { Viewer } from "../timeline/viewer.ts";
import { offer } from "./fix.ts";
import { loadChanges } from "./load-changes.ts";
import { type Miss, missesAt, nearPatterns, whyMissed } from "./miss-reasons.ts";
import { madeAt, settingsAt } from "./switches.ts";

type Subscription = Definition<"subscription">;
type Topic = Definition<"queue">;

/** The subscriptions that the caller asked about, and by what names. */
type Asked = Recipients & { subscriptions: Subscription[] };

interface Published {
  history: History;
  topic: Topic;
  step: PublishedStep;
  at: number;
}

const MOST_EXPLAINED = 5;
const MOST_PUBLICATIONS = 5;
/** Near misses are sought among so many of the topic's subscriptions, and as many of the tenant's own. */
const SAMPLE = 200;
const SOURCE_SHOWN = 500;

const ownByTopic: Index<"subscription"> = {
  kind: "subscription",
  groupsOf: (subscription) => (subscription.settings.customer ? [] : subscriptionsByTopic.groupsOf(subscription)),
};

function isOn({ name, manager }: Topic): (subscription: Subscription) => boolean {
  return (subscription) => subscription.settings.topic === name && subscription.manager === manager;
}

function customerOf(catalog: Catalog, { properties: { customer } }: Message): Definition<"customer"> | undefined {
  return typeof customer === "number" ? catalog.byId("customer", customer) : undefined;
}

/** The topic's subscriptions, those first that come nearest to matching the message by their present settings. */
function nearest(catalog: Catalog, message: Message, topic: Topic): Subscription[] {
  const [key, label] = [keyOf("queue", topic.name, topic.manager), message.label ?? ""];
  const any = message.properties.customer === undefined || message.properties.customer === "*";
  const sample = [ownByTopic, ...(any ? [subscriptionsByTopic] : [])].flatMap((it) => catalog.first(it, key, SAMPLE));
  const distance = (subscription: Subscription): number => {
    const { labels } = subscription.settings;
    const wanted = wantsLabel(labels, label);
    if (!isForSubscription(catalog, subscription, message)) return wanted ? 2 : 4;
    return wanted ? 0 : nearPatterns(labels, label).length > 0 ? 1 : 3;
  };
  const ranked = sample.map((subscription) => ({ subscription, distance: distance(subscription) }));
  return ranked.sort((a, b) => a.distance - b.distance).map(({ subscription }) => subscription);
}

/**
 * The subscriptions that may be owed an explanation of why they got no copy. `absent` is the reason to give if the
 * subscription or customer in question has no subscription to the topic.
 */
function candidatesOf(
  catalog: Catalog,
  { history: { message, tallies }, topic, step }: Published,
  asked: Asked | undefined,
): { candidates: Subscription[]; absent?: string } {
  const noneOf = (customer: string | undefined): string =>
    `the customer "${customer}" has no subscription to "${topic.name}"`;
  if (asked) {
    const candidates = asked.subscriptions.filter(isOn(topic));
    const whose = asked.customer === undefined ? "" : ` of the customer "${asked.customer}"`;
    const absent = asked.subscription
      ? `"${topic.name}" has no subscription "${asked.subscription}"${whose}`
      : noneOf(asked.customer);
    return candidates.length > 0 ? { candidates } : { candidates, absent };
  }
  const customer = customerOf(catalog, message);
  const theirs = customer ? catalog.where(subscriptionsByCustomer, customer.name).filter(isOn(topic)) : [];
  const declined = (step.verdicts ?? []).flatMap(([id]) => catalog.byId("subscription", id) ?? []);
  const unwanted = countsOf(tallies.filter(({ topicId }) => topicId === topic.id)).total === 0;
  const candidates = [...declined, ...theirs, ...(unwanted ? nearest(catalog, message, topic) : [])];
  if (!customer || theirs.length > 0) return { candidates };
  // Its subscriptions may have been deleted since they got their copies.
  const served = tallies.some(({ subscriptions }) =>
    subscriptions.some((id) => catalog.byId("subscription", id)?.settings.customer),
  );
  return { candidates, absent: served ? undefined : noneOf(customer.name) };
}

function culpritOf(conditions: ConditionExplanation[] = []): ConditionExplanation | undefined {
  const culprit = conditions.find(({ result }) => result !== "true");
  if (!culprit || culprit.source.length <= SOURCE_SHOWN) return culprit;
  return { ...culprit, source: `${culprit.source.slice(0, SOURCE_SHOWN).toWellFormed()}…` };
}

/** Those of the candidates that got no copy. The history's own tallies name only the first few that did. */
async function withoutCopy(
  { services, catalog }: Caller,
  { history, topic }: Published,
  candidates: Subscription[],
): Promise<Subscription[]> {
  let tallies = history.tallies.filter(({ topicId }) => topicId === topic.id);
  const unique = new Set(candidates);
  if (unique.size > 0 && tallies.some(({ count, subscriptions }) => count > subscriptions.length)) {
    const only = [...unique].map(({ id }) => id);
    const publication = { messageId: history.message.id, topicId: topic.id };
    tallies = await tallyCopies(services.pool, catalog.tenantId, [publication], { only, named: only.length });
  }
  const served = new Set(tallies.flatMap(({ subscriptions }) => subscriptions));
  return [...unique].filter(({ id }) => !served.has(id));
}

async function missesOf(
  caller: Caller,
  explainer: RuleExplainer,
  published: Published,
  asked: Asked | undefined,
): Promise<Miss[]> {
  const { catalog } = caller;
  const { history, topic, step, at } = published;
  const { message } = history;
  const { candidates, absent } = candidatesOf(catalog, published, asked);
  const missed = (await withoutCopy(caller, published, candidates)).slice(0, MOST_EXPLAINED);
  const changes = await loadChanges(caller, missed);
  const { facts } = subjectOf(catalog, message, { queueId: topic.id, arrivedAt: message.properties.sentAt, data: {} });
  const asking = missed.map((subscription) => {
    const verdict = step.verdicts?.find(([id]) => id === subscription.id);
    const made = verdict ? undefined : madeAt(changes, subscription);
    const madeLater = made !== undefined && made > at ? made : undefined;
    const settings =
      verdict?.[1] === subscription.revision ? subscription.settings : settingsAt(changes, subscription, at);
    const tested = settings && madeLater === undefined && wantsLabel(settings.labels, message.label ?? "");
    const names = { trigger: "", rule: subscription.name };
    const question: RuleQuestion | undefined = tested
      ? { part: "conditions", conditions: settings.conditions, facts, names }
      : undefined;
    return { subscription, settings, madeLater, declined: verdict !== undefined, question };
  });
  const answers = await explainer.answer(asking);
  const misses = asking.map((then) =>
    whyMissed(catalog, message, topic, { ...then, condition: culpritOf(answers.get(then.question)?.conditions) }),
  );
  if (!absent) return misses;
  const fixes = [offer("addSubscription", topic)];
  return [{ messageId: publicId(message.id), topic, kind: "noSubscription", because: absent, fixes }, ...misses];
}

/** Why subscriptions got no copy: those that were asked about, or else those that most likely were meant to. */
export async function loadMisses(
  caller: Caller,
  viewer: Viewer,
  explainer: RuleExplainer,
  histories: History[],
  asked: Asked | undefined,
): Promise<Miss[]> {
  const publications = histories
    .filter(({ message }) => message.properties.erasedAt === undefined)
    .flatMap((history) => {
      const steps = history.steps.flatMap(({ queueId, at, step }): Published[] =>
        step.type === "published" && viewer.queue(queueId)
          ? [{ history, step, at, topic: viewer.catalog.byId("queue", queueId) as Topic }]
          : [],
      );
      return [...new Map(steps.map((it) => [it.topic.id, it])).values()];
    });
  const misses: Miss[] = [];
  for (const published of publications.slice(0, MOST_PUBLICATIONS))
    misses.push(...(await missesOf(caller, explainer, published, asked)));
  return misses;
}

/** Gives each `published` event the conditions that did not hold. */
export function withDeclined(events: TimelineEvent[], misses: Miss[]): TimelineEvent[] {
  return events.map((event) => {
    if (event.type !== "published") return event;
    const declinedBy = missesAt(misses, event)
      .filter(({ kind }) => kind === "conditionNotMet")
      .map(({ subscription = "", condition }) => ({ subscription, condition }));
    return { ...event, declinedBy };
  });
}
