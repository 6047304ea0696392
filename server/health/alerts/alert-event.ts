import { z } from "zod";
import { tenantPaths } from "../../../common/dashboard-paths.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { AlertSettings } from "../../catalog/settings/alert.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import type { Mail } from "../../platform/mail.ts";
import { Concern } from "../status/concern.ts";

const LISTED_SUBJECTS = 50;

/** The body of an alert's webhook. */
export const AlertEvent = z.object({
  type: z.enum(["alert.firing", "alert.recovered"]),
  tenant: z.string(),
  alert: z.string(),
  condition: AlertSettings.shape.type,
  at: Time,
  text: z.string(),
  link: z.string(),
  count: z.int().describe("How many objects changed together."),
  subjects: z.array(Concern.extend({ link: z.string() })).describe("The first fifty of them."),
});
export type AlertEvent = z.infer<typeof AlertEvent>;

export function alertEvent(
  type: AlertEvent["type"],
  alert: Definition<"alert">,
  concerns: Concern[],
  { tenant, publicUrl, now }: { tenant: string; publicUrl: string; now: number },
): AlertEvent {
  const paths = tenantPaths(tenant, publicUrl);
  const linkTo = ({ kind, name, manager }: Concern): string =>
    kind === "tenant" ? paths.overview : paths[kind](name, { manager });
  const subjects = concerns.slice(0, LISTED_SUBJECTS).map((it) => ({ ...it, link: linkTo(it) }));
  const only = subjects.length === 1 ? subjects[0] : undefined;
  const whom = only ? `the ${only.kind} "${only.name}"` : `${concerns.length} ${subjects[0]?.kind}s`;
  const firing = type === "alert.firing";
  const headline = `The alert "${alert.name}" ${firing ? "is firing" : "has recovered"} for ${whom}.`;
  return {
    type,
    tenant,
    alert: alert.name,
    condition: alert.settings.type,
    at: isoTime(now),
    text: firing && only ? `${headline} ${only.summary}` : headline,
    link: only?.link ?? paths.alert(alert.name),
    count: concerns.length,
    subjects,
  };
}

export function alertMail(event: AlertEvent, to: string): Mail {
  const firing = event.type === "alert.firing";
  const details = event.count === 1 ? [] : event.subjects.map((it) => `${firing ? it.summary : it.name}\n${it.link}`);
  return {
    to,
    subject: `[${event.tenant}] ${firing ? "Firing" : "Recovered"}: ${event.alert}`,
    text: `${[event.text, event.link, ...details].join("\n\n")}\n`,
  };
}
