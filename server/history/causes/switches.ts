import { type Definition, keyOf, type SettingsOf } from "../../catalog/kinds.ts";
import { isoTime } from "../../platform/clock.ts";

/** An entry of the audit log. */
export interface SettingsChange {
  action: string;
  subject: string;
  at: number;
  /** Undefined for a viewer who may not know. */
  by: string | undefined;
  after: unknown;
}

/** Who switched something off, and when. Both are unknown once the audit log no longer reaches back that far. */
export type SwitchedOff = Partial<Pick<SettingsChange, "at" | "by">>;

export const NOW = Number.POSITIVE_INFINITY;

function offSince(changes: SettingsChange[], isOff: (change: SettingsChange) => boolean): SettingsChange | undefined {
  const firstOn = changes.findIndex((change) => !isOff(change));
  return changes.slice(0, firstOn < 0 ? undefined : firstOn).at(-1);
}

function changesOf(all: SettingsChange[], { kind, name, manager }: Definition, verbs: string[]): SettingsChange[] {
  const actions = verbs.map((verb) => `${kind}.${verb}`);
  return all.filter(({ action, subject }) => subject === keyOf(kind, name, manager) && actions.includes(action));
}

/** Who had switched the setting off by the time `at`, and when. Undefined if it was on then. */
export function switchedOff<Kind extends "trigger" | "endpoint" | "queue" | "subscription">(
  all: SettingsChange[],
  object: Definition<Kind>,
  isOff: (settings: SettingsOf<Kind>) => boolean,
  at: number,
): SwitchedOff | undefined {
  const earlier = changesOf(all, object, ["created", "updated"]).filter((change) => change.at <= at);
  const change = offSince(earlier, ({ after }) => isOff(after as SettingsOf<Kind>));
  if (at < object.updatedAt) return change;
  return isOff(object.settings) ? (change ?? {}) : undefined;
}

/** When the object was made, if the audit log reaches back that far. */
export function madeAt(all: SettingsChange[], object: Definition): number | undefined {
  return object.revision === 1 && !object.deleted ? object.updatedAt : changesOf(all, object, ["created"])[0]?.at;
}

/** The object's settings at a time, if they are known. */
export function settingsAt<Kind extends "subscription">(
  all: SettingsChange[],
  object: Definition<Kind>,
  at: number,
): SettingsOf<Kind> | undefined {
  if (at >= object.updatedAt) return object.settings;
  return changesOf(all, object, ["created", "updated"]).find((it) => it.at <= at)?.after as
    | SettingsOf<Kind>
    | undefined;
}

/** Undefined if nobody had stopped the channel at that time. */
export function stoppedBy(all: SettingsChange[], channel: Definition<"channel">, at: number): SwitchedOff | undefined {
  const earlier = changesOf(all, channel, ["created", "started", "stopped"]).filter((change) => change.at <= at);
  return offSince(earlier, ({ action }) => action === "channel.stopped");
}

/** Such as " by ada@example.com at 2027-01-31T09:00:00.000Z", to follow "was disabled". */
export function byWhom({ by, at }: SwitchedOff = {}): string {
  return `${by ? ` by ${by}` : ""}${at === undefined ? "" : ` at ${isoTime(at)}`}`;
}
