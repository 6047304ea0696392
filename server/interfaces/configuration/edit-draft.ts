import type { Change, Draft } from "../../catalog/draft.ts";
import { type Entry, type Kind, keyOf } from "../../catalog/kinds.ts";
import { MAIN_MANAGER, parseAddress } from "../../catalog/names.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { Refusal } from "../../platform/errors.ts";
import { isBuiltIn } from "./export-configuration.ts";
import { type Configuration, Faults, type Item, pathOfField } from "./read-configuration.ts";
import { HOW_TO_GIVE } from "./secret-references.ts";
import { SECTIONS } from "./sections.ts";

/** One object to define from its input, or to remove. */
export interface Step {
  kind: Kind;
  input: ManagerRef;
  remove?: true;
}

export function takeStep(draft: Draft, { kind, input, remove }: Step): void {
  const section = SECTIONS.find((it) => it.kind === kind);
  if (remove) section?.remove(draft, input);
  else section?.define(draft, input);
}

function idOf(kind: Kind, name: string, manager?: string): string {
  return `${kind} ${keyOf(kind, name, manager)}`;
}

/** A refusal that asks for a secret must not send people to write it in the file, which is refused in its turn. */
function withSecretAdvice({ section, unset }: Item, refusal: Refusal): string | Refusal {
  const { field = "" } = refusal.details;
  const variable = unset.get(field);
  if (variable) return `${field}: the environment variable ${variable} is not set. ${HOW_TO_GIVE}`;
  const wanted = section.secrets.find((secret) => refusal.message.includes(secret) && secret !== "secret");
  if (!wanted) return refusal;
  const advice = unset.has(wanted) ? `${unset.get(wanted)} is not set.` : `Write ${wanted} as { env: VARIABLE }.`;
  return `${refusal.message.replace(/\.?$/, ".")} ${advice} ${HOW_TO_GIVE}`;
}

function defineAll(draft: Draft, { file, items }: Configuration): void {
  const faults = new Faults(file);
  let section: Item["section"] | undefined;
  for (const item of items) {
    // What refers to an object that was refused would only be refused in its turn.
    if (item.section !== section) faults.refuseAny();
    section = item.section;
    try {
      section.define(draft, item.input);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      faults.add([...item.path, ...pathOfField(error.details.field ?? "")], withSecretAdvice(item, error));
    }
  }
  faults.refuseAny();
}

/** What the file asks for: its items, the managers that they are on, and those managers' own report queues. */
function wantedBy(draft: Draft, items: Item[]): Set<string> {
  const wanted = new Set<string>();
  const managers = new Set<string>();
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

/** Gives the steps that it took, and the number of objects that are not in the file and were kept. */
export function editDraft(
  draft: Draft,
  configuration: Configuration,
  prune: boolean,
): { steps: Step[]; unlisted: number } {
  defineAll(draft, configuration);
  const steps = configuration.items.map(({ section, input }): Step => ({ kind: section.kind, input }));
  const wanted = wantedBy(draft, configuration.items);
  let unlisted = 0;
  for (const section of SECTIONS.toReversed()) {
    for (const entry of draft.all(section.kind)) {
      const { kind, name, manager } = entry;
      if (wanted.has(idOf(kind, name, manager))) continue;
      if (!prune) {
        unlisted += Number(!isBuiltIn(entry));
        continue;
      }
      // An export leaves out what is built in and has its defaults, so that is what pruning makes of it.
      const step: Step = isBuiltIn(entry)
        ? { kind, input: section.input.parse(manager ? { name, manager } : { name }) as ManagerRef }
        : { kind, input: { name, manager }, remove: true };
      takeStep(draft, step);
      steps.push(step);
    }
  }
  return { steps, unlisted };
}

/** Defining a manager also makes its missing report queue, so those steps are always kept. */
export function stepsThatChange(steps: Step[], changes: Change[]): Step[] {
  const entries = changes.map(({ before, after }) => (after ?? before) as Entry);
  const changed = new Set(entries.map(({ kind, name, manager }) => idOf(kind, name, manager)));
  return steps.filter(({ kind, input }) => kind === "manager" || changed.has(idOf(kind, input.name, input.manager)));
}
