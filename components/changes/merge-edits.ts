import { same } from "../ui/use-form.ts";

/** What a form holds. A field in `conflicts` has been changed both here and by somebody else, to different values. */
export interface Edits<Values> {
  values: Values;
  conflicts: (keyof Values)[];
}

/** Fields whose meaning depends on the first of them, as a rule's endpoint does on the type of its action. */
export type FieldGroup<Values> = [decider: keyof Values, ...dependents: (keyof Values)[]];

interface OtherChange<Values> {
  before: Values;
  after: Values;
  /** Fields that the other person may have changed although their values do not show it, such as a password. */
  unseen: (keyof Values)[];
}

/** Takes somebody else's change into a form. Untouched fields follow it, and what was typed always stays. */
export function mergeEdits<Values extends object>(
  { values, conflicts }: Edits<Values>,
  { before, after, unseen }: OtherChange<Values>,
  groups: FieldGroup<Values>[] = [],
): Edits<Values> {
  type Key = keyof Values;
  const keys = Object.keys({ ...values, ...after }) as Key[];
  const mine = (key: Key): boolean => conflicts.includes(key) || !same(values[key], before[key]);
  const theirs = (key: Key): boolean =>
    conflicts.includes(key) || (unseen.includes(key) && mine(key)) || !same(after[key], before[key]);
  const differs = (key: Key): boolean => !same(values[key], after[key]);
  // If the two sides differ in a group's first field, a mix of their other fields would be what neither of them meant.
  const split = groups.filter((group) => differs(group[0]) && group.some(mine) && group.some(theirs)).flat();
  const kept = (key: Key): boolean => mine(key) || split.includes(key);
  return {
    values: Object.fromEntries(keys.map((key) => [key, kept(key) ? values[key] : after[key]])) as Values,
    conflicts: keys.filter((key) => differs(key) && (split.includes(key) || (mine(key) && theirs(key)))),
  };
}
