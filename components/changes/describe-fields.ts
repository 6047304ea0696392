import { type FieldChange, isGroup, valueAt } from "../../common/field-changes.ts";
import type { ShownKind } from "../../server/catalog/shown-kind.ts";
import { writeDelays } from "../endpoints/retry-delays.ts";
import { labels } from "./labels.ts";

export interface Difference {
  setting: string;
  removed: string[];
  added: string[];
}

function isTag(path: string[]): boolean {
  return path[0] === "sqs" && path[1] === "tags";
}

/** A setting's name as its form has it. */
export function labelOf(kind: ShownKind, path: string[]): string {
  const known = labels[kind][path.join(".")];
  if (known) return known;
  const last = path.at(-1) ?? "";
  if (path.at(-2) === "headers") return `Header ${last}`;
  if (isTag(path)) return `SQS: tag ${last}`;
  const words = (path[0] === "action" ? last : path.join(": ")).replaceAll(/[A-Z]/g, (it) => ` ${it.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A setting or a form's field as text. In a form, a header is a pair, and a condition has a `source`. A label has an `example`. */
export function linesOf(value: unknown): string[] {
  if (value === undefined || value === null || value === "") return [];
  if (typeof value === "boolean") return [value ? "on" : "off"];
  if (isGroup(value) && "example" in value)
    return linesOf([value.name, value.description, value.example].filter(Boolean).join(" · "));
  if (isGroup(value)) return linesOf(value.source ?? JSON.stringify(value));
  if (!Array.isArray(value)) return String(value).split("\n");
  // Waits before retries are the only list of numbers.
  if (typeof value[0] === "number") return [writeDelays(value)];
  return value.flatMap((item) => (Array.isArray(item) ? item.join(": ") : item === "" ? '""' : linesOf(item)));
}

/** A group that came or went as a whole is shown field by field too. */
function singleFields(change: FieldChange): FieldChange[] {
  const { path, before, after } = change;
  const groups = [after, before].filter(isGroup);
  if (groups.length === 0) return [change];
  return [...new Set(groups.flatMap(Object.keys))].flatMap((key) =>
    singleFields({ path: [...path, key], before: valueAt(before, [key]), after: valueAt(after, [key]) }),
  );
}

function sharedStart(old: string[], now: string[]): number {
  const index = old.findIndex((line, at) => line !== now[at]);
  return index < 0 ? old.length : index;
}

/** A tag may have no value, and its coming or going must show all the same. */
function settingLines(path: string[], value: unknown): string[] {
  return linesOf(isTag(path) && value === "" ? [value] : value);
}

/** For each setting, the lines from its first difference to its last. */
export function differencesOf(kind: ShownKind, changes: FieldChange[]): Difference[] {
  return changes.flatMap(singleFields).flatMap(({ path, before, after }) => {
    const [old, now] = [settingLines(path, before), settingLines(path, after)];
    const start = sharedStart(old, now);
    const end = sharedStart(old.slice(start).reverse(), now.slice(start).reverse());
    const [removed, added] = [old.slice(start, old.length - end), now.slice(start, now.length - end)];
    return removed.length + added.length > 0 ? { setting: labelOf(kind, path), removed, added } : [];
  });
}
