import { Debt } from "../platform/debt.ts";
import { Refusal } from "../platform/errors.ts";
import { didYouMean } from "../platform/near-names.ts";
import { type Entry, type Kind, type Lookup, livesOnManager, type Ref } from "./kinds.ts";
import { MAIN_MANAGER } from "./names.ts";

/**
 * Suggesting a near name reads all of a tenant's names, which is too costly to do for each put in a flood to a missing
 * queue. So it is limited to this rate.
 */
const NAMES_PER_MS = 20;
const BURST_MS = 30_000;
/** How much of that rate each catalog or draft has used. */
const debts = new WeakMap<Lookup, Debt>();

function affordableEntries(lookup: Lookup, kind: Kind): Entry[] {
  const now = performance.now();
  const debt = debts.get(lookup) ?? new Debt();
  if (debt.owedMs(now) >= BURST_MS) return [];
  const entries = lookup.all(kind);
  debt.add(entries.length / NAMES_PER_MS, now);
  debts.set(lookup, debt);
  return entries;
}

/** `from` is the object that names it, which is no use as a suggestion. */
export function describeMissing(
  lookup: Lookup,
  kind: Kind,
  { name, manager = "" }: Ref,
  suggest = true,
  from?: Entry,
): string {
  const onManager = livesOnManager(kind);
  if (onManager && !lookup.find("manager", manager))
    return describeMissing(lookup, "manager", { name: manager }, suggest);
  const where = onManager && manager !== MAIN_MANAGER ? ` on the manager "${manager}"` : "";
  const siblings = suggest
    ? affordableEntries(lookup, kind).filter((entry) => !onManager || entry.manager === manager)
    : [];
  const hint = didYouMean(
    name,
    siblings.map((entry) => entry.name).filter((other) => from?.kind !== kind || other !== from.name),
  );
  return `There is no ${kind} "${name}"${where}.${hint}`;
}

/** For an object that the input's `field` refers to. */
export function requireReference(lookup: Lookup, kind: Kind, ref: Ref, field: string): void {
  if (!lookup.find(kind, ref.name, ref.manager)) {
    throw new Refusal("invalid_reference", describeMissing(lookup, kind, ref), { field });
  }
}
