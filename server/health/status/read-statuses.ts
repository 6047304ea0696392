import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition, Kind } from "../../catalog/kinds.ts";
import { holdsMessages } from "../../catalog/settings/queue.ts";
import { shownRef } from "../../catalog/shown-kind.ts";
import { warningsOf } from "../../engine/routing/warnings.ts";
import type { RefusalHost } from "../../history/refusals/recorder.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { isoTime } from "../../platform/clock.ts";
import { dependenciesOf } from "./dependencies.ts";
import { type Facts, readFacts } from "./facts.ts";
import { maySee } from "./may-see.ts";
import { alertConditions } from "./of-alert.ts";
import { channelConditions } from "./of-channel.ts";
import { endpointConditions } from "./of-endpoint.ts";
import { queueConditions } from "./of-queue.ts";
import { scheduleConditions } from "./of-schedule.ts";
import { sourceConditions } from "./of-source.ts";
import { subscriptionConditions } from "./of-subscription.ts";
import { customerConditions } from "./of-topic.ts";
import { processConditions, ruleConditions, triggerConditions } from "./of-trigger.ts";
import { type Condition, isTrouble, SEVERITIES, type State, type Status, worstFirst } from "./states.ts";
import { titleOf } from "./wording.ts";

/** Who asks, with their tenant's settings. */
export interface Viewer {
  services: RefusalHost;
  scope: Scope;
  catalog: Catalog;
}

/** An object with all that is true of it, the worst first. There is always something. */
export interface Assessed {
  object: Definition;
  conditions: Condition[];
}

const OWN_CONDITIONS: { [K in Kind]: (facts: Facts, object: Definition<K>) => Condition[] } = {
  manager: () => [{ state: "configured", summary: "It has every queue that its settings name." }],
  queue: queueConditions,
  endpoint: endpointConditions,
  rule: ruleConditions,
  trigger: triggerConditions,
  process: processConditions,
  channel: channelConditions,
  source: sourceConditions,
  schedule: scheduleConditions,
  alert: alertConditions,
  customer: customerConditions,
  subscription: subscriptionConditions,
};

function ownConditions<K extends Kind>(facts: Facts, object: Definition<K>): Condition[] {
  return worstFirst(OWN_CONDITIONS[object.kind](facts, object));
}

/**
 * The states in which a queue holds up what puts to it. Its other troubles concern messages that it has taken already.
 */
const QUEUE_BLOCKS: State[] = ["full", "putsInhibited", "monitorAbsent", "stranded"];

/**
 * A source and a subscription do not wait for a queue that is full or inhibited, so their state is worded differently.
 */
const WHERE_SHUT: Partial<Record<Kind, [State, string]>> = {
  source: ["refusing", "It refuses every request, because of"],
  subscription: ["heldUp", "It makes dead letters of its copies, because of"],
};

function blockOf(facts: Facts, dependency: Definition): Condition | undefined {
  return ownConditions(facts, dependency).find(({ state }) =>
    dependency.kind === "queue" ? QUEUE_BLOCKS.includes(state) : isTrouble(state),
  );
}

function heldUp(facts: Facts, scope: Scope, object: Definition, dependencies: Definition[]): Condition[] {
  const holds = object.kind === "queue" && holdsMessages((object as Definition<"queue">).settings);
  const state = facts.stateOf(object);
  // An empty queue is not held up. Its depth alone does not show that, since peek triggers' waiting calls do not count
  // towards it.
  if (holds && state.depth + state.scheduled + Object.keys(state.parked).length === 0) return [];
  for (const cause of dependencies) {
    const block = blockOf(facts, cause);
    if (!block) continue;
    const shut = block.state === "full" || block.state === "putsInhibited";
    const [trouble, lead] = (shut && WHERE_SHUT[object.kind]) || ["heldUp", "It is held up by"];
    if (!maySee({ scope, catalog: facts.catalog }, cause))
      return [{ state: trouble, summary: `${lead} something that this token may not see.` }];
    const summary = `${lead} the ${titleOf(shownRef(cause))}, which${block.summary.slice("It".length)}`;
    return [{ state: trouble, summary, since: block.since, cause }];
  }
  return [];
}

function brokenLink(catalog: Catalog, object: Definition, suggest: boolean): Condition[] {
  const [first, ...others] = warningsOf(catalog, object, suggest);
  if (!first) return [];
  if (object.kind === "source") return [{ state: "refusing", summary: `It refuses every request. ${first.message}` }];
  const links = others.length > 0 ? `${others.length + 1} broken links` : "a broken link";
  return [{ state: "brokenLink", summary: `It has ${links}. ${first.message}` }];
}

/**
 * Decides how objects are doing, for lists, pages, the map, the overview and alerts alike. It reads only about these
 * objects and those that they hand messages to.
 */
export async function assess({ services, scope, catalog }: Viewer, objects: Definition[]): Promise<Assessed[]> {
  const dependencies = objects.map((object) => dependenciesOf(catalog, object));
  const facts = await readFacts(services, catalog, [...objects, ...dependencies.flat()]);
  const suggest = objects.length === 1 && scope.allows("peek");
  return objects.map((object, at) => {
    const own = ownConditions(facts, object);
    if (own[0]?.state === "disabled") return { object, conditions: own };
    const broken = own.some(({ state }) => state === "brokenLink") ? [] : brokenLink(catalog, object, suggest);
    const held = heldUp(facts, scope, object, dependencies[at] ?? []);
    // That attempts or requests have failed adds nothing once a lasting cause is known.
    const causes = [...broken, ...held];
    const rest = own.filter(({ state }) => causes.length === 0 || (state !== "failing" && state !== causes[0]?.state));
    return { object, conditions: worstFirst([...causes, ...rest]) };
  });
}

function show({ state, summary, since, cause }: Condition): Status["also"][number] {
  const severity = SEVERITIES[state];
  return { state, severity, summary, since: since ? isoTime(since) : null, cause: cause ? shownRef(cause) : null };
}

export async function readStatuses(viewer: Viewer, objects: Definition[]): Promise<Status[]> {
  return (await assess(viewer, objects)).map(({ object, conditions: [worst, ...others] }) => ({
    ...shownRef(object),
    ...show(worst as Condition),
    also: others.filter(({ state }) => isTrouble(state)).map(show),
  }));
}
