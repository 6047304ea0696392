import type { z } from "zod";
import type { ScheduleSettings } from "../../catalog/settings/schedule.ts";
import { isoTime } from "../../platform/clock.ts";
import type { BatchMessage } from "../queues/batch-message.ts";
import type { Occasion } from "./schedule-state.ts";

/** Headers, so that rules, webhooks, readers and other managers all get them as they get any other. */
export function ownHeaders(name: string, { time, skipped, by }: Occasion): Record<string, string> {
  return {
    schedule: name,
    "schedule-time": isoTime(time),
    ...(skipped ? { "schedule-skipped": `${skipped}` } : {}),
    ...(by === undefined ? {} : { "schedule-manual": "true" }),
  };
}

/** The message for one time, as a sender would give it. */
export function scheduledMessage(
  name: string,
  settings: ScheduleSettings,
  occasion: Occasion,
): z.infer<typeof BatchMessage> {
  const { description: _about, cron: _cron, timeZone: _zone, enabled: _enabled, queue: _queue, ...message } = settings;
  const given = { ...message, body: message.bodyBase64 === null ? message.body : message.body || null };
  return {
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)),
    headers: { ...message.headers, ...ownHeaders(name, occasion) },
  };
}
