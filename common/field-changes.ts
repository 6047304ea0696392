type Group = Record<string, unknown>;

/** One setting that differs. A side on which it is not set is undefined. */
export interface FieldChange {
  /** Such as `["triggering", "depth"]`. A list, because a header's name may hold a dot. */
  path: string[];
  before?: unknown;
  after?: unknown;
}

/** Groups whose `type` decides which fields they have. With another type, the whole group is one change. */
const TYPED_GROUPS = ["action", "auth", "webhook.auth"];

export function isGroup(value: unknown): value is Group {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function member(group: unknown, key: string): unknown {
  return isGroup(group) && Object.hasOwn(group, key) ? group[key] : undefined;
}

export function valueAt(settings: unknown, path: string[]): unknown {
  return path.reduce(member, settings);
}

/** Whether the values at this path are groups that can be compared field by field. */
function comparable(one: unknown, other: unknown, path: string[]): boolean {
  return isGroup(one) && isGroup(other) && (!TYPED_GROUPS.includes(path.join(".")) || one.type === other.type);
}

/** The settings that differ. A list counts as one setting. */
export function fieldChanges(before: unknown, after: unknown, path: string[] = []): FieldChange[] {
  if (!comparable(before, after, path))
    return JSON.stringify(before) === JSON.stringify(after) ? [] : [{ path, before, after }];
  const keys = new Set([...Object.keys(after as Group), ...Object.keys(before as Group)]);
  return [...keys].flatMap((key) => fieldChanges(member(before, key), member(after, key), [...path, key]));
}

/** Whether `settings` still has the groups that hold this field in `earlier`. */
export function hasPlaceFor(path: string[], settings: unknown, earlier: unknown): boolean {
  return path
    .map((_, depth) => path.slice(0, depth))
    .every((group) => comparable(valueAt(settings, group), valueAt(earlier, group), group));
}

function withValue(settings: unknown, [key, ...deeper]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const fields = Object.entries({ ...(settings as Group), [key]: withValue(member(settings, key), deeper, value) });
  return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
}

/** The settings with these fields as they were before. */
export function undoFields<Settings>(settings: Settings, fields: FieldChange[]): Settings {
  return fields.reduce((undone, { path, before }) => withValue(undone, path, before) as Settings, settings);
}
