import cronstrue from "cronstrue";
import { counted } from "../../../common/counted.ts";
import type { Timing } from "../../catalog/settings/schedule.ts";
import { Refusal } from "../../platform/errors.ts";
import { didYouMean } from "../../platform/near-names.ts";
import { nextTime } from "./times.ts";

const FIELDS = ["minute", "hour", "day of the month", "month", "day of the week"];
const RANGES = ["0 to 59", "0 to 23", "1 to 31, or L", "1 to 12, or JAN to DEC", "0 to 7, or SUN to SAT"];
const SHORTHANDS = ["@hourly", "@daily", "@midnight", "@weekly", "@monthly", "@yearly", "@annually"];
/** The library alone would take more, and read some of it in a way that nobody means: `1.5`, `1-2-3`, a date. */
const FIELD = /^(?:\?|(?:(?:\*|\w+(?:-\w+)?)(?:\/\d+|#\w)?(?:,(?!$)|$))+)$/;

function refusal(field: keyof Timing, problem: string): Refusal {
  return new Refusal("invalid_request", `${field}: ${problem}`, { field });
}

/** The zones that have been checked, in lower case. There are some 600, and each check is slow. */
const knownZones = new Set<string>();

function checkZone(timeZone: string): void {
  if (knownZones.has(timeZone.toLowerCase())) return;
  try {
    // Abbreviations are refused, since they mislead: to the runtime, BST is Bangladesh, and EST has no summer time.
    if (!/\/|^(UTC|GMT)$/i.test(timeZone)) throw new RangeError();
    new Intl.DateTimeFormat("en", { timeZone });
    knownZones.add(timeZone.toLowerCase());
  } catch {
    const zones = Intl.supportedValuesOf("timeZone");
    const city = `/${timeZone.replaceAll(" ", "_").toLowerCase()}`;
    const ofCity = zones.find((zone) => zone.toLowerCase().endsWith(city));
    const hint = ofCity ? ` Did you mean "${ofCity}"?` : didYouMean(timeZone, zones);
    throw refusal("timeZone", `"${timeZone}" is not the name of a time zone, such as Europe/Berlin or UTC.${hint}`);
  }
}

export function inWords(cron: string): string {
  return cronstrue.toString(cron, { use24HourTimeFormat: true, verbose: true });
}

function isReadable(cron: string, now: number): boolean {
  try {
    nextTime({ cron, timeZone: "UTC" }, now);
    return inWords(cron) !== "";
  } catch {
    return false;
  }
}

/** Each field is tried alone, so that the refusal can name the one at fault. */
function refuseWrongField(fields: string[], now: number): void {
  fields.forEach((field, at) => {
    const alone = FIELDS.map((_, other) => (other === at ? field : "*")).join(" ");
    if (FIELD.test(field) && isReadable(alone, now)) return;
    const forms = "Give one, a list (1,5), a rising range (1-5), a step within the range (*/5 or 1-5/2), or *.";
    throw refusal("cron", `the ${FIELDS[at]} cannot be "${field}". Its values are ${RANGES[at]}. ${forms}`);
  });
}

function checkExpression(cron: string, now: number): void {
  if (SHORTHANDS.includes(cron)) return;
  if (cron.startsWith("@")) throw refusal("cron", `"${cron}" is not one of ${SHORTHANDS.join(", ")}.`);
  const fields = cron.match(/\S+/g) ?? [];
  if (fields.length !== FIELDS.length) {
    // A sixth field is the seconds to some programs and the year to others.
    const extra = fields.length > FIELDS.length ? " Seconds, years and commands have no place in it." : "";
    throw refusal("cron", `has ${counted(fields.length, "field")}, and needs 5: ${FIELDS.join(", ")}.${extra}`);
  }
  if (fields.every((field) => FIELD.test(field)) && isReadable(cron, now)) return;
  refuseWrongField(fields, now);
  throw refusal("cron", "has fields that cannot be used together.");
}

/** Refuses a wrong expression or zone. Gives them without stray blanks. */
export function checkTiming(given: Timing, now: number): Timing {
  const timing = { cron: given.cron.trim().replace(/\s+/g, " "), timeZone: given.timeZone.trim() };
  checkExpression(timing.cron, now);
  checkZone(timing.timeZone);
  if (nextTime(timing, now) === null) throw refusal("cron", "never comes, since none of its months has such a day.");
  return timing;
}
