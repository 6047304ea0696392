import { counted } from "../../../common/counted.ts";
import { formatInZone } from "../../../common/format-in-zone.ts";
import type { Definition } from "../../catalog/kinds.ts";
import type { Facts } from "./facts.ts";
import type { Condition } from "./states.ts";

/** Far longer than workers need for a time, even when one of them dies over it. */
export const OVERDUE_MS = 30_000;

export function scheduleConditions(facts: Facts, { id, settings, updatedAt }: Definition<"schedule">): Condition[] {
  const state = facts.schedules.get(id);
  if (!settings.enabled || !state?.nextAt) return [{ state: "disabled", summary: "It is disabled.", since: updatedAt }];
  const { nextAt, failure, runs } = state;
  const inZone = (time: number): string => formatInZone(time, settings.timeZone);
  const owed = `It has not put its message for ${inZone(nextAt)}`;
  if (failure) {
    const skipped = failure.skipped > 0 ? `, has skipped ${counted(failure.skipped, "earlier time")}` : "";
    const summary = `${owed}${skipped}, and keeps trying. ${failure.cause}`;
    return [{ state: "cannotPut", summary, since: failure.since, failures: failure.tries }];
  }
  if (facts.now - nextAt >= OVERDUE_MS)
    return [{ state: "overdue", summary: `${owed}, since no worker has got to it.`, since: nextAt }];
  const last = runs.find(({ by }) => by === undefined);
  if (!last?.messageId) {
    const byHand = runs.some(({ by }) => by !== undefined) ? " Runs by hand do not count." : "";
    return [{ state: "untried", summary: `It waits for its next time, ${inZone(nextAt)}.${byHand}` }];
  }
  const skipped = last.skipped ? `, after skipping ${counted(last.skipped, "earlier time")}` : "";
  return [{ state: "working", summary: `It put its message for ${inZone(last.time)}${skipped}.`, since: last.at }];
}
