import type { Change, Draft } from "../../catalog/draft.ts";
import { type Entry, keyOf } from "../../catalog/kinds.ts";
import { formatAddress, MAIN_MANAGER, parseAddress } from "../../catalog/names.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { Refusal } from "../../platform/errors.ts";
import { isBuiltIn } from "./export-configuration.ts";
import { FILE_SECTIONS, type FileSection } from "./file-sections.ts";
import { type Configuration, Faults, type Item, idOf, pathOfField } from "./read-configuration.ts";
import { HOW_TO_GIVE } from "./secret-references.ts";

/** One object to define from its input, or to remove. */
export interface Step {
  /** The key of its section. */
  list: string;
  input: ManagerRef;
  remove?: true;
}

function sectionOf({ list }: Step): FileSection {
  return FILE_SECTIONS.find(({ key }) => key === list) as FileSection;
}

export function takeStep(draft: Draft, step: Step): void {
  if (step.remove) sectionOf(step).remove(draft, step.input);
  else sectionOf(step).define(draft, step.input);
}

/** A refusal that asks for a secret must not send people to write it in the file, which is refused in its turn. */
function withSecretAdvice({ section, unset }: Item, refusal: Refusal): string | Refusal {
  const { field = "" } = refusal.details;
  const variable = unset.get(field);
  if (variable) return `${field}: the environment variable ${variable} is not set. ${HOW_TO_GIVE}`;
  const wanted = section.secrets.find((secret) => refusal.message.includes(secret) && !secret.endsWith("secret"));
  if (!wanted) return refusal;
  const advice = unset.has(wanted) ? `${unset.get(wanted)} is not set.` : `Write ${wanted} as { env: VARIABLE }.`;
  return `${refusal.message.replace(/\.?$/, ".")} ${advice} ${HOW_TO_GIVE}`;
}

function defineAll(draft: Draft, { file, items }: Configuration, customersTopics: Set<string>): void {
  const faults = new Faults(file);
  let section: Item["section"] | undefined;
  for (const item of items) {
    // What refers to an object that was refused would only be refused in its turn.
    if (item.section !== section) faults.refuseAny();
    section = item.section;
    const { name, manager } = item.input;
    try {
      if (section.key === "queues" && customersTopics.has(keyOf("queue", name, manager)))
        throw new Refusal("in_use", `"${name}" is a topic that customers subscribe to, and cannot become a queue.`);
      section.define(draft, item.input);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      faults.add([...item.path, ...pathOfField(error.details.field ?? "")], withSecretAdvice(item, error));
    }
  }
  faults.refuseAny();
}

/** The keys of the topics that will have subscriptions: customers', or the file's. */
function subscribedTopics(draft: Draft, items: Item[], customersTopics: Set<string>): Set<string> {
  const ofFile = items
    .filter(({ section }) => section.kind === "subscription")
    .map(({ input }) => keyOf("queue", draft.get("subscription", input).settings.topic, input.manager));
  return customersTopics.union(new Set(ofFile));
}

/** What stays: the file's items, the given topics, the managers that these are on, and those managers' own report queues. */
function wantedBy(draft: Draft, items: Item[], topics: ManagerRef[]): Set<string> {
  const wanted = new Set(topics.map(({ name, manager }) => idOf("queue", name, manager)));
  const managers = new Set(topics.map(({ manager }) => manager).filter((manager) => manager !== MAIN_MANAGER));
  for (const { section, input } of items) {
    wanted.add(idOf(section.kind, input.name, input.manager));
    if (section.kind === "manager") managers.add(input.name);
    // An export leaves main out when it has its defaults, so a file that does not list it asks for those.
    else if (input.manager && input.manager !== MAIN_MANAGER) managers.add(input.manager);
  }
  for (const manager of managers) {
    wanted.add(idOf("manager", manager));
    const { reportQueue } = draft.get("manager", { name: manager }).settings;
    const reports = reportQueue ? parseAddress(reportQueue, manager) : undefined;
    if (reports?.manager === manager) wanted.add(idOf("queue", reports.name, manager));
  }
  return wanted;
}

interface Edited {
  steps: Step[];
  /** How many objects are not in the file, and were kept because nothing was to be pruned. */
  unlisted: number;
  /** The topics that pruning spared for their subscriptions. */
  spared: ManagerRef[];
}

/** `customersTopics` has the keys of the topics that customers subscribe to, of which the draft knows nothing. */
export function editDraft(
  draft: Draft,
  configuration: Configuration,
  prune: boolean,
  customersTopics: Set<string>,
): Edited {
  const { items } = configuration;
  defineAll(draft, configuration, customersTopics);
  const steps = items.map(({ section, input }): Step => ({ list: section.key, input }));
  const listed = items.filter(({ section }) => section.key === "topics").map(({ input }) => formatAddress(input));
  const kept = [...subscribedTopics(draft, items, customersTopics).difference(new Set(listed))].map((key) =>
    parseAddress(key, MAIN_MANAGER),
  );
  const wanted = wantedBy(draft, items, kept);
  let unlisted = 0;
  for (const section of FILE_SECTIONS.toReversed()) {
    for (const entry of draft.all(section.kind).filter(section.holds)) {
      const { kind, name, manager } = entry;
      if (wanted.has(idOf(kind, name, manager))) continue;
      if (!prune) {
        unlisted += Number(!isBuiltIn(entry));
        continue;
      }
      // An export leaves out what is built in and has its defaults, so that is what pruning makes of it.
      const step: Step = isBuiltIn(entry)
        ? { list: section.key, input: section.input.parse(manager ? { name, manager } : { name }) as ManagerRef }
        : { list: section.key, input: { name, manager }, remove: true };
      takeStep(draft, step);
      steps.push(step);
    }
  }
  return { steps, unlisted, spared: prune ? kept : [] };
}

/** Defining a manager also makes its missing report queue, so those steps are always kept. */
export function stepsThatChange(steps: Step[], changes: Change[]): Step[] {
  const entries = changes.map(({ before, after }) => (after ?? before) as Entry);
  const changed = new Set(entries.map(({ kind, name, manager }) => idOf(kind, name, manager)));
  return steps.filter((step) => {
    const { kind } = sectionOf(step);
    return kind === "manager" || changed.has(idOf(kind, step.input.name, step.input.manager));
  });
}
