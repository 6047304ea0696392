import { setImmediate } from "node:timers/promises";
import { Cron, CronPattern } from "croner";
import { LRUCache } from "lru-cache";
import type { Timing } from "../../catalog/settings/schedule.ts";

/** About 5 ms of counting, after which other work gets a turn. */
const TIMES_IN_A_TURN = 100;
const DAY_MS = 86_400_000;

const parsed = new LRUCache<string, Cron>({ max: 1000 });
const clocks = new LRUCache<string, Intl.DateTimeFormat>({ max: 1000 });

function nextMatch(cron: string, timeZone: string, after: number): number | null {
  const key = `${timeZone} ${cron}`;
  // With no function to call, it starts no timer. By the default rule, a list of set times such as 30 2,14 * * *
  // would lose a time when the clocks go forward, and have one twice when they go back.
  const pattern = parsed.get(key) ?? new Cron(cron, { timezone: timeZone, fixedTimeRule: "no-wildcard" });
  parsed.set(key, pattern);
  return pattern.nextRun(new Date(after))?.getTime() ?? null;
}

/** What the zone's clocks show at `time`, to the second, as if that were UTC. */
function clockTime(timeZone: string, time: number): number {
  const clock =
    clocks.get(timeZone) ?? new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "medium" });
  clocks.set(timeZone, clock);
  return Date.parse(`${clock.format(time)}Z`);
}

/**
 * Works around the library, which drops a fixed time that falls in a skipped hour if that hour is the last of its day,
 * as in Greenland. If the next time is such a one, this gives the moment at which the clocks change.
 */
function droppedTime({ cron, timeZone }: Timing, after: number): number | undefined {
  if (!new CronPattern(cron, undefined, { fixedTimeRule: "no-wildcard" }).isFixedTime) return undefined;
  const wanted = nextMatch(cron, "UTC", clockTime(timeZone, after));
  if (wanted === null) return undefined;
  const midnight = wanted - (wanted % DAY_MS) + DAY_MS;
  const later = midnight + DAY_MS;
  const dayEnd = midnight - (clockTime(timeZone, later) - later);
  const isSkipped = clockTime(timeZone, dayEnd) === midnight && clockTime(timeZone, dayEnd - 1000) < wanted;
  return isSkipped ? dayEnd : undefined;
}

/** The first time that is later than `after`, or null if none ever comes. It throws for a wrong expression. */
export function nextTime(timing: Timing, after: number): number | null {
  const next = nextMatch(timing.cron, timing.timeZone, after);
  return next && (droppedTime(timing, after) ?? next);
}

export function timesFrom(timing: Timing, first: number | null, count: number): number[] {
  const times: number[] = [];
  for (let time = first; time !== null && times.length < count; time = nextTime(timing, time)) times.push(time);
  return times;
}

/** Some times in a row. */
export interface Span {
  latest: number;
  /** How many come before the latest. */
  earlier: number;
  /** The one after the latest. */
  next: number | null;
}

async function countSpan(timing: Timing, first: number, until: number): Promise<Span> {
  let [latest, earlier, next] = [first, 0, nextTime(timing, first)];
  while (next !== null && next <= until) {
    [latest, next] = [next, nextTime(timing, next)];
    if (++earlier % TIMES_IN_A_TURN === 0) await setImmediate();
  }
  return { latest, earlier, next };
}

/**
 * Spans are cached: schedules that are due together mostly share an expression, and after an outage counting is slow.
 */
const spans = new LRUCache<string, Promise<Span>>({ max: 10_000 });

/** The times from `first`, which is one of them, up to and including `until`. */
export function spanOf(timing: Timing, first: number, until: number): Promise<Span> {
  const minute = until - (until % 60_000);
  const key = `${first} ${minute} ${timing.timeZone} ${timing.cron}`;
  const span = spans.get(key) ?? countSpan(timing, first, minute);
  spans.set(key, span);
  return span;
}
