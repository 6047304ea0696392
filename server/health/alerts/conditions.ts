import type { Definition } from "../../catalog/kinds.ts";
import type { AlertSettings } from "../../catalog/settings/alert.ts";
import { KEPT_ATTEMPTS } from "../../delivery/webhooks/save-attempts.sql.ts";
import {
  initiationQueues,
  lateSchedules,
  oldestMessages,
  queuesWithDeadLetters,
  suspectEndpoints,
} from "../status/find-suspects.ts";
import { longWait } from "../status/of-queue.ts";
import { type Assessed, assess, type Viewer } from "../status/read-statuses.ts";
import type { Condition, State } from "../status/states.ts";

/** After this many failures in a row, an endpoint is as good as down and a channel as good as stopped. */
const LASTING_FAILURES = 3;

interface AlertType {
  suspects(viewer: Viewer): Definition[] | Promise<Definition[]>;
  fires(condition: Condition, settings: AlertSettings, now: number): boolean;
  /**
   * If set, an incident ends only when the object reaches one of these states. That its trouble has changed, or that it
   * is idle, is no recovery.
   */
  recoversOn?: State[];
}

function failsAs(outright: State[], retrying: State, least: (count: number) => number): AlertType["fires"] {
  return ({ state, failures = 0 }, { count }) =>
    outright.includes(state) || (state === retrying && failures >= least(count));
}

function endpointAlert(least: (count: number) => number): AlertType {
  return {
    suspects: ({ services, catalog }) => suspectEndpoints(services, catalog, null),
    fires: failsAs(["breakerOpen", "endpointGone"], "endpointFailing", least),
    recoversOn: ["healthy"],
  };
}

function channelAlert(least: (count: number) => number): AlertType {
  return {
    suspects: ({ catalog }) => catalog.all("channel"),
    fires: failsAs(["channelStopped"], "channelRetrying", least),
    recoversOn: ["running", "inactive"],
  };
}

export const ALERT_TYPES: Record<AlertSettings["type"], AlertType> = {
  oldestAge: {
    // `look` finds these queues itself, from the samples.
    suspects: () => [],
    fires: ({ state, since }, { ageSeconds }, now) =>
      state === "oldestAge" && now - (since ?? now) >= ageSeconds * 1000,
  },
  deadLetters: {
    suspects: ({ services, catalog }) => queuesWithDeadLetters(services, catalog),
    fires: ({ state, messages = 0 }, { count }) => state === "deadLetters" && messages >= count,
  },
  monitorAbsent: {
    suspects: ({ catalog }) => initiationQueues(catalog),
    fires: ({ state }) => state === "monitorAbsent",
  },
  breakerOpen: endpointAlert(() => LASTING_FAILURES),
  endpointFailing: endpointAlert((count) => Math.min(count, KEPT_ATTEMPTS)),
  channelStopped: channelAlert(() => LASTING_FAILURES),
  channelRetrying: channelAlert((count) => count),
  sourceRefusing: {
    suspects: ({ catalog }) => catalog.all("source"),
    fires: ({ state }) => state === "refusing",
    recoversOn: ["accepting"],
  },
  scheduleLate: {
    suspects: ({ services, catalog }) => lateSchedules(services, catalog, null),
    fires: ({ state }) => state === "cannotPut" || state === "overdue",
  },
};

/**
 * Assesses, once for all the alerts of a type, the objects that may be in trouble and those in `open`, which have
 * incidents.
 */
export async function look(
  viewer: Viewer,
  type: AlertSettings["type"],
  alerts: Definition<"alert">[],
  open: Definition[],
): Promise<Assessed[]> {
  if (type !== "oldestAge")
    return assess(viewer, [...new Set([...(await ALERT_TYPES[type].suspects(viewer)), ...open])]);
  // Each alert has an age of its own, and very many queues may be past it, so the samples alone are read.
  const { services, catalog } = viewer;
  const ageSeconds = Math.min(...alerts.map(({ settings }) => settings.ageSeconds));
  const old = await oldestMessages(services, catalog, ageSeconds, { among: null, limit: null });
  const now = services.clock.now();
  return old.map(({ queue, oldestAt, depth }) => ({ object: queue, conditions: [longWait(oldestAt, depth, now)] }));
}
