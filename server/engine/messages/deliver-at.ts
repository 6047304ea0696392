import { z } from "zod";
import { YEAR_SECONDS } from "../../catalog/settings/queue.ts";
import { isoTime } from "../../platform/clock.ts";
import { Refusal } from "../../platform/errors.ts";

/** A blank before the offset is read as a plus sign, which is what decoding a query string makes of one. */
const WRITTEN = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(?:(Z)| ?([+ -])(\d\d)(?::?(\d\d))?)?$/i;
const Exact = z.iso.datetime({ offset: true });

/** In epoch milliseconds, or what is wrong with the text. */
function read(text: string): number | string {
  const [, date, minute, seconds = ":00", utc, sign, hours, minutes = "00"] = WRITTEN.exec(text.trim()) ?? [];
  if (!date) return "must be a date and time with its zone, such as 2027-03-01T09:00:00Z";
  if (!utc && !sign) return "has no time zone. End it with Z for UTC, or with an offset such as +01:00.";
  const exact = `${date}T${minute}${seconds}${utc ? "Z" : `${sign === "-" ? "-" : "+"}${hours}:${minutes}`}`;
  return Exact.safeParse(exact).success ? Date.parse(exact) : "names a day or a time that does not exist";
}

export const DeliverAt = z
  .string()
  .max(64)
  .refine((text) => typeof read(text) === "number", { error: ({ input }) => `${read(input as string)}` })
  .describe("Holds the message back until this time, such as 2027-03-01T09:00:00Z. At most a year ahead.");

function refusal(problem: string): Refusal {
  return new Refusal("invalid_request", `deliverAt: ${problem}`, { field: "deliverAt" });
}

/** Undefined for a time that has passed. That is no error, so that a put which is tried again late still succeeds. */
export function heldUntil(deliverAt: string, delaySeconds: number | undefined, now: number): number | undefined {
  if (delaySeconds !== undefined) throw refusal("cannot be given together with delaySeconds");
  const [at, latest] = [read(deliverAt) as number, now + YEAR_SECONDS * 1000];
  if (at > latest) throw refusal(`must be at most a year ahead, and so no later than ${isoTime(latest)}`);
  return at > now ? at : undefined;
}
