import { expect, test } from "vitest";
import { checkTiming } from "./check-timing.ts";
import { nextTime, spanOf, timesFrom } from "./times.ts";

const MINUTE = 60_000;
const NOW = Date.parse("2027-01-04T12:00Z");

function times(cron: string, timeZone: string, after: string, count: number): string[] {
  const first = nextTime({ cron, timeZone }, Date.parse(after));
  return timesFrom({ cron, timeZone }, first, count).map((time) => new Date(time).toISOString().slice(0, 16));
}

test("a daily time in the hour that is skipped comes once, when the clocks change", () => {
  const berlin = ["2027-03-27T01:30", "2027-03-28T01:00", "2027-03-29T00:30"];
  expect(times("30 2 * * *", "Europe/Berlin", "2027-03-27T00:00Z", 3)).toEqual(berlin);
  // One skips midnight, and the other only half an hour.
  expect(times("0 0 * * *", "America/Santiago", "2027-09-04T12:00Z", 2)).toEqual([
    "2027-09-05T04:00",
    "2027-09-06T03:00",
  ]);
  expect(times("15 2 * * *", "Australia/Lord_Howe", "2027-10-02T00:00Z", 2)).toEqual([
    "2027-10-02T15:30",
    "2027-10-03T15:15",
  ]);
});

test("so does one in a skipped hour that is the last of its day", () => {
  const nuuk = ["2027-03-27T01:30", "2027-03-28T01:00", "2027-03-29T00:30"];
  expect(times("30 23 * * *", "America/Nuuk", "2027-03-26T12:00Z", 3)).toEqual(nuuk);
  expect(times("30 23 27 3 *", "America/Nuuk", "2026-07-01T00:00Z", 1)).toEqual(["2027-03-28T01:00"]);
});

test("a daily time in the hour that repeats comes once, the first time round", () => {
  const berlin = ["2027-10-30T00:30", "2027-10-31T00:30", "2027-11-01T01:30"];
  expect(times("30 2 * * *", "Europe/Berlin", "2027-10-30T00:00Z", 3)).toEqual(berlin);
});

test("a list of set times neither loses one in the hour that is skipped, nor has one twice in the hour that repeats", () => {
  const around = (after: string): string[] => times("30 2,14 * * *", "Europe/Berlin", after, 2);
  expect(around("2027-03-27T23:00Z")).toEqual(["2027-03-28T01:00", "2027-03-28T12:30"]);
  expect(around("2027-10-30T23:00Z")).toEqual(["2027-10-31T00:30", "2027-10-31T13:30"]);
});

const CHANGES = [
  ["Europe/Berlin", "2027-03-28T01:00Z"],
  ["Europe/Berlin", "2027-10-31T01:00Z"],
  ["America/New_York", "2027-03-14T07:00Z"],
  ["America/New_York", "2027-11-07T06:00Z"],
  ["America/Nuuk", "2027-03-28T01:00Z"],
  ["America/Nuuk", "2027-10-31T01:00Z"],
  ["America/Santiago", "2027-04-04T03:00Z"],
  ["America/Santiago", "2027-09-05T04:00Z"],
];

test.each(CHANGES)("in %s around %s, hourly and more frequent times go by real time", (timeZone, change) => {
  for (const [cron, minutes] of Object.entries({ "* * * * *": 1, "*/20 * * * *": 20, "0 * * * *": 60 })) {
    const first = Date.parse(change) - 120 * MINUTE;
    const expected = Array.from({ length: 240 / minutes }, (_, n) => first + n * minutes * MINUTE);
    expect(timesFrom({ cron, timeZone }, first, expected.length), cron).toEqual(expected);
  }
});

test.each(CHANGES)("in %s around %s, the times are the same whenever a schedule is saved", (timeZone, change) => {
  for (const cron of [
    "30 2 * * *",
    "0,30 1-3 * * *",
    "30 1 * * *",
    "30 23 * * *",
    "0 0 * * *",
    "*/20 1-3 * * *",
    "0 */2 * * *",
  ]) {
    const [timing, start] = [{ cron, timeZone }, Date.parse(change) - 180 * MINUTE];
    const all = timesFrom(timing, nextTime(timing, start), 20);
    for (let at = start; at < start + 360 * MINUTE; at += 9.99 * MINUTE)
      expect(nextTime(timing, at), `${cron} at ${new Date(at).toISOString()}`).toBe(all.find((time) => time > at));
  }
});

test("29 February comes in leap years only, which 2100 is not, and L is each month's last day", () => {
  expect(times("0 0 29 2 *", "UTC", "2027-01-01T00:00Z", 2)).toEqual(["2028-02-29T00:00", "2032-02-29T00:00"]);
  expect(times("0 0 29 2 *", "UTC", "2096-03-01T00:00Z", 1)).toEqual(["2104-02-29T00:00"]);
  expect(times("0 0 L 2 *", "UTC", "2027-01-01T00:00Z", 2)).toEqual(["2027-02-28T00:00", "2028-02-29T00:00"]);
});

test("the times of an outage are counted by real time, across a change of the clocks", async () => {
  const [first, until] = [Date.parse("2027-10-30T12:00Z"), Date.parse("2027-10-31T12:00:30Z")];
  const span = await spanOf({ cron: "* * * * *", timeZone: "Europe/Berlin" }, first, until);
  expect(span).toEqual({ latest: until - 30_000, earlier: 1440, next: until + 30_000 });
});

test.each([
  ["0 0 30 2 *", /never comes/],
  ["0 0 31 4,6 *", /never comes/],
  ["", /has 0 fields, and needs 5/],
  ["0 2 * *", /has 4 fields/],
  ["0 2 * * ? *", /has 6 fields.*Seconds, years/],
  ["60 * * * *", /the minute cannot be "60". Its values are 0 to 59/],
  ["0 24 * * *", /the hour cannot be "24"/],
  ["0 2:30 * * *", /the hour cannot be "2:30"/],
  ["0 1.5 * * *", /the hour cannot be "1.5"/],
  ["0 2x * * *", /the hour cannot be "2x"/],
  ["0 1-2-3 * * *", /the hour cannot be/],
  ["0 22-2 * * *", /the hour cannot be "22-2".*rising range/],
  ["*/0 * * * *", /the minute cannot be/],
  ["*/90 * * * *", /the minute cannot be/],
  ["0 0 0 * *", /the day of the month cannot be "0"/],
  ["0 0 * 13 *", /the month cannot be "13"/],
  ["0 0 * * FUN", /the day of the week cannot be "FUN"/],
  ["@reboot", /is not one of @hourly/],
])("the expression '%s' is refused with its cause", (cron, cause) => {
  expect(() => checkTiming({ cron, timeZone: "UTC" }, NOW)).toThrow(cause);
});

test.each([
  [" 0\t9  * * mon-fri\r\n", "2027-01-05T09:00"],
  ["05 09 ? jan,Jul SUN", "2027-01-10T09:05"],
  ["0 9 * * 7", "2027-01-10T09:00"],
  ["0 9 * * 5#2", "2027-01-08T09:00"],
  ["0 9 * * 5L", "2027-01-29T09:00"],
  ["0 9 16W * *", "2027-01-15T09:00"],
  ["0 9 20 * WED", "2027-01-06T09:00"],
  ["@monthly", "2027-02-01T00:00"],
  ["@midnight", "2027-01-05T00:00"],
  ["@annually", "2028-01-01T00:00"],
])("the expression %j next comes at %s", (cron, next) => {
  expect(nextTime(checkTiming({ cron, timeZone: "UTC" }, NOW), NOW)).toBe(Date.parse(`${next}Z`));
});

test.each([
  ["Europe/Berln", /Did you mean "Europe\/Berlin"/],
  ["new york", /Did you mean "America\/New_York"/],
  ["BST", /is not the name of a time zone/],
  ["+01:00", /is not the name of a time zone/],
])("the zone '%s' is refused with its cause", (timeZone, cause) => {
  expect(() => checkTiming({ cron: "@daily", timeZone }, NOW)).toThrow(cause);
});
