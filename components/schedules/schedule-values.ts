import type { Inputs, Outputs } from "../api/trpc.ts";

export type Schedule = Outputs["schedules"]["get"];

/** The settings that are null when they are not set, and blank in a form. */
const TEXTS = ["contentType", "label", "customer", "group", "correlationId", "replyTo"] as const;
type Text = (typeof TEXTS)[number];

type Plain = "cron" | "timeZone" | "queue" | "description" | "body" | "bodyBase64" | "trace";
export type ScheduleValues = Pick<Schedule, Plain | "priority" | "appSpecific" | "ttlSeconds" | "acknowledge"> &
  Record<Text, string> & { headers: [string, string][] };

export function blankValues(): ScheduleValues {
  return {
    ...{ cron: "0 2 * * *", timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone, queue: "", description: "" },
    ...{ body: "{}", bodyBase64: null, contentType: "application/json", headers: [], trace: false },
    ...{ label: "", customer: "", group: "", correlationId: "", replyTo: "" },
    ...{ priority: null, appSpecific: null, ttlSeconds: null, acknowledge: [] },
  };
}

export function valuesOf(schedule: Schedule): ScheduleValues {
  const { cron, timeZone, queue, description, body, bodyBase64, trace, priority, appSpecific, ttlSeconds } = schedule;
  return {
    ...{ cron, timeZone, queue, description, body, bodyBase64, trace, priority, appSpecific, ttlSeconds },
    ...(Object.fromEntries(TEXTS.map((key) => [key, schedule[key] ?? ""])) as Record<Text, string>),
    acknowledge: schedule.acknowledge,
    headers: Object.entries(schedule.headers),
  };
}

export function settingsOf(values: ScheduleValues): Omit<Inputs["schedules"]["put"], "name"> {
  const texts = Object.fromEntries(TEXTS.map((key) => [key, values[key] || null]));
  return { ...values, ...texts, headers: Object.fromEntries(values.headers) };
}
