import { Refusal } from "../platform/errors.ts";
import { didYouMean } from "../platform/near-names.ts";
import { type Kind, type Lookup, livesOnManager, type Ref } from "./kinds.ts";
import { MAIN_MANAGER } from "./names.ts";

export function describeMissing(lookup: Lookup, kind: Kind, { name, manager = "" }: Ref, suggest = true): string {
  const onManager = livesOnManager(kind);
  if (onManager && !lookup.find("manager", manager))
    return describeMissing(lookup, "manager", { name: manager }, suggest);
  const where = onManager && manager !== MAIN_MANAGER ? ` on the manager "${manager}"` : "";
  const siblings = suggest ? lookup.all(kind).filter((entry) => !onManager || entry.manager === manager) : [];
  const hint = didYouMean(
    name,
    siblings.map((entry) => entry.name),
  );
  return `There is no ${kind} "${name}"${where}.${hint}`;
}

/** For an object that the input's `field` refers to. */
export function requireReference(lookup: Lookup, kind: Kind, ref: Ref, field: string): void {
  if (!lookup.find(kind, ref.name, ref.manager)) {
    throw new Refusal("invalid_reference", describeMissing(lookup, kind, ref), { field });
  }
}
