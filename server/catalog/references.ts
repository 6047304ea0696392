import { meaningOf } from "./actions/actions.ts";
import { triggersByRule } from "./indexes.ts";
import { type Entry, type Index, type Kind, keyOf, type Lookup, livesOnManager, type Ref } from "./kinds.ts";
import { parseAddress } from "./names.ts";
import { watchedName } from "./watched-queue.ts";

/** What an object does with one that it names. Each reads on from the user's name: the source "shop" puts to it. */
export const ROLES = {
  watches: "watches it",
  subscribes: "subscribes to it",
  runs: "runs it",
  calls: "calls it",
  puts: "puts to it",
  forwards: "forwards to it",
  commands: "queues its commands on it",
  starts: "starts it",
  initiates: "puts its trigger messages on it",
  resolves: "stands for it",
  backsOut: "backs messages out to it",
  deadLetters: "keeps its dead letters on it",
  reports: "sends its reports to it",
  routes: "sends through it",
  transmits: "empties it",
} as const;
export type Role = keyof typeof ROLES;

/** One name in an object's settings. What it names need not exist. */
export interface Reference {
  kind: Kind;
  name: string;
  /** Empty for a kind that belongs to the whole tenant. It may be a manager of another installation. */
  manager: string;
  /** The path of the setting, such as `action.queues.0`. */
  field: string;
  role: Role;
  /** The settings name only another manager, and a queue of that name is the way there if there is one. */
  implied?: true;
}

function named(kind: Kind, name: string | null | undefined, manager: string, field: string, role: Role): Reference[] {
  return name ? [{ kind, name, manager: livesOnManager(kind) ? manager : "", field, role }] : [];
}

function wayTo(remoteManager: string, manager: string, field: string): Reference[] {
  if (remoteManager === manager) return [];
  return [{ kind: "queue", name: remoteManager, manager, field, role: "routes", implied: true }];
}

function addressed(address: string | null, manager: string, field: string, role: Role): Reference[] {
  if (!address) return [];
  const target = parseAddress(address, manager);
  return [{ kind: "queue", ...target, field, role }, ...wayTo(target.manager, manager, field)];
}

const NAMES_IN: { [K in Kind]: (settings: Entry<K>["settings"], manager: string) => Reference[] } = {
  manager: ({ deadLetterQueue, defaultTransmissionQueue, reportQueue }, manager) => [
    ...named("queue", deadLetterQueue, manager, "deadLetterQueue", "deadLetters"),
    ...named("queue", defaultTransmissionQueue, manager, "defaultTransmissionQueue", "routes"),
    ...addressed(reportQueue, manager, "reportQueue", "reports"),
  ],
  queue: ({ target, remoteQueue, remoteManager, transmissionQueue, backoutQueue, triggering }, manager) => [
    ...named("queue", target, manager, "target", "resolves"),
    ...named("queue", remoteQueue, remoteManager ?? manager, "remoteQueue", "resolves"),
    ...named("queue", transmissionQueue, manager, "transmissionQueue", "routes"),
    ...(remoteManager && !transmissionQueue ? wayTo(remoteManager, manager, "remoteManager") : []),
    ...named("queue", backoutQueue, manager, "backoutQueue", "backsOut"),
    ...named("queue", triggering?.initiationQueue, manager, "triggering.initiationQueue", "initiates"),
    ...named("process", triggering?.process, manager, "triggering.process", "starts"),
  ],
  endpoint: () => [],
  rule: ({ action }, manager) => {
    const { effect } = meaningOf(action);
    if (effect.kind === "call")
      return named("endpoint", effect.endpoint.name, "", `action.${effect.endpoint.field}`, "calls");
    return effect.queues.flatMap(({ name, field }) => addressed(name, manager, `action.${field}`, effect.role));
  },
  trigger: ({ queue, rules }, manager) => [
    { kind: "queue", ...parseAddress(queue, manager), field: "queue", role: "watches" },
    ...rules.flatMap((rule, at) => named("rule", rule, "", `rules.${at}`, "runs")),
  ],
  process: ({ endpoint }) => named("endpoint", endpoint, "", "endpoint", "calls"),
  channel: ({ transmissionQueue }, manager) =>
    named("queue", transmissionQueue, manager, "transmissionQueue", "transmits"),
  source: ({ queue }, manager) => addressed(queue, manager, "queue", "puts"),
  schedule: ({ queue }, manager) => addressed(queue, manager, "queue", "puts"),
  alert: ({ endpoint }) => named("endpoint", endpoint, "", "endpoint", "calls"),
  customer: () => [],
  // Customers' subscriptions are too many to list among a topic's users, and a topic that has any cannot be deleted.
  subscription: ({ topic, customer, queue }, manager) => [
    ...named("queue", customer ? null : topic, manager, "topic", "subscribes"),
    ...addressed(queue, manager, "queue", "puts"),
  ],
};

/** The manager on which an object's own names are looked up. A rule has none: it works on those of the queues that its triggers watch. */
export function homeOf({ kind, name, manager }: Entry): string {
  return kind === "manager" ? name : manager;
}

/** The other objects that this one names. For a rule, give the watched queue's manager, or its queues' manager is empty. */
export function referencesOf<K extends Kind>(entry: Entry<K>, manager = homeOf(entry)): Reference[] {
  return NAMES_IN[entry.kind](entry.settings, manager);
}

/** The managers of the queues that the rule's triggers watch. */
export function managersRunning(lookup: Lookup, rule: string): string[] {
  return [...new Set(lookup.where(triggersByRule, rule).map((trigger) => watchedName(lookup, trigger).manager))];
}

function groupOf(kind: Kind, { name, manager }: Ref): string {
  return `${kind} ${keyOf(kind, name, manager)}`;
}

const BY_REFERENCE = (Object.keys(NAMES_IN) as Kind[]).map(
  (kind): Index => ({ kind, groupsOf: (entry) => referencesOf(entry).map((it) => groupOf(it.kind, it)) }),
);

export interface Use {
  user: Entry;
  field: string;
  role: Role;
}

/**
 * The objects that name this one, whether or not it exists, once for each field. It costs by their number. A rule that
 * names a queue uses it on the managers that run it, or on any manager while it has no trigger.
 */
export function usesOf(lookup: Lookup, kind: Kind, ref: Ref, userKind?: Kind): Use[] {
  const wanted = groupOf(kind, ref);
  const groups = new Set([wanted, groupOf(kind, { name: ref.name })]);
  const indexes = BY_REFERENCE.filter((index) => (userKind ?? index.kind) === index.kind);
  const users = new Set(indexes.flatMap((index) => [...groups].flatMap((group) => lookup.where(index, group))));
  return [...users].flatMap((user) => {
    const running = user.kind === "rule" ? managersRunning(lookup, user.name) : [homeOf(user)];
    const here = ref.manager ?? "";
    const home = running.length === 0 || running.includes(here) ? here : running[0];
    return referencesOf(user, home)
      .filter((it) => groupOf(it.kind, it) === wanted)
      .map(({ field, role }) => ({ user, field, role }));
  });
}
