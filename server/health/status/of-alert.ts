import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import type { AlertSettings } from "../../catalog/settings/alert.ts";
import { initiationQueueIds } from "../../delivery/programs/unmonitored-queues.ts";
import { patternCovers } from "../../identity/tenants/grants.ts";
import { didYouMean } from "../../platform/near-names.ts";
import type { Facts } from "./facts.ts";
import { deadLetterQueueIds, restingQueueIds } from "./queue-roles.ts";
import type { Condition } from "./states.ts";

type Alert = Definition<"alert">;

function queuesWith(catalog: Catalog, ids: number[]): Definition[] {
  return ids.flatMap((id) => catalog.byId("queue", id) ?? []);
}

/** All that an alert of this type could watch, and what such objects are called. */
function watchable(catalog: Catalog, type: AlertSettings["type"]): [noun: string, objects: Definition[]] {
  switch (type) {
    case "oldestAge":
      return ["ordinary queue", catalog.all("queue").filter(({ id }) => !catalog.derived(restingQueueIds).has(id))];
    case "deadLetters":
      return ["dead-letter or backout queue", queuesWith(catalog, catalog.derived(deadLetterQueueIds))];
    case "monitorAbsent":
      return ["initiation queue that needs a monitor", queuesWith(catalog, initiationQueueIds(catalog))];
    case "breakerOpen":
    case "endpointFailing":
      return ["endpoint", catalog.all("endpoint")];
    case "channelStopped":
    case "channelRetrying":
      return ["channel", catalog.all("channel")];
    case "sourceRefusing":
      return ["source", catalog.all("source")];
    case "scheduleLate":
      return ["schedule", catalog.all("schedule")];
  }
}

function describeMismatch(catalog: Catalog, { settings: { type, match } }: Alert): string {
  const [noun, objects] = watchable(catalog, type);
  if (objects.some((object) => patternCovers(match, object))) return "";
  if (match === "*") return `There is no ${noun} yet.`;
  const names = new Set(objects.map(({ name }) => name));
  return `No ${noun} matches "${match}".${didYouMean(match.replace(/\*|@.*/g, ""), names)}`;
}

/** Why the alert has nothing to watch. Empty if it has. */
export function mismatchOf(catalog: Catalog, alert: Alert): string {
  return catalog.derivedFor(describeMismatch, alert);
}

export function alertConditions({ catalog, firing, unsent }: Facts, alert: Alert): Condition[] {
  const { name, settings, updatedAt } = alert;
  if (!settings.enabled)
    return [{ state: "disabled", summary: "It is disabled, and sends nothing.", since: updatedAt }];
  const conditions: Condition[] = [{ state: "quiet", summary: "It is watching, and is not firing." }];
  const fired = firing.find((it) => it.name === name);
  if (fired) {
    const others = fired.count > 1 ? ` and ${fired.count - 1} more` : "";
    const summary = `It is firing for "${fired.subjects[0]?.name}"${others}.`;
    conditions.push({ state: "firing", summary, since: Date.parse(fired.firedAt) });
  }
  const mismatch = mismatchOf(catalog, alert);
  // An alert for everything of a kind may well be made before the first of that kind.
  const state = settings.match === "*" ? "unused" : "matchesNothing";
  if (mismatch) conditions.push({ state, summary: `It has nothing to watch. ${mismatch}` });
  const failed = unsent.get(alert.id);
  const endpoint = catalog.find("endpoint", settings.endpoint ?? "");
  if (endpoint?.settings.paused) {
    const summary = `It cannot notify, since the endpoint "${endpoint.name}" is paused.`;
    conditions.push({ state: "cannotNotify", summary, cause: endpoint });
  } else if (failed) {
    const summary = `It has a notification that could not be sent, and is being retried. ${failed.error}`;
    conditions.push({ state: "cannotNotify", summary, since: failed.at });
  }
  return conditions;
}
