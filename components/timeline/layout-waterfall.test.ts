import * as fc from "fast-check";
import { expect, test } from "vitest";
import { foldRows } from "./fold-rows.ts";
import { layoutWaterfall } from "./layout-waterfall.ts";
import { routeLegs, stopOf } from "./route-legs.ts";
import type { Timeline } from "./timeline-data.ts";

const origin = Date.UTC(2026, 0, 15);
const hour = 3_600_000;
const place = { messageId: "msg_1", manager: "main", queue: "orders", summary: "" };
const iso = (ms: number) => new Date(origin + ms).toISOString();
const event = (ms: number, type: string, rest: object = {}) => ({ ...place, at: iso(ms), type, ...rest });
const attempt = (ms: number, durationMs: number, rest: object = {}) =>
  event(ms, "attempt", { trigger: "t", rule: "r", durationMs, ...rest });

function timeline(events: object[], rest: object = {}) {
  return {
    message: { id: "msg_1", sentAt: iso(0), trace: true },
    events,
    waiting: [],
    route: [],
    related: [],
    ...rest,
  } as unknown as Timeline;
}

test("without idle time, bars are to scale", () => {
  const { rows, gaps, ticks, totalMs } = layoutWaterfall(
    timeline([event(0, "arrived"), attempt(25, 50), event(100, "consumed")]),
    origin + hour,
  );

  expect(rows.map(({ bars }) => bars)).toEqual([
    [{ kind: "instant", left: 0, width: 0 }],
    [{ kind: "running", left: 0.25, width: 0.5 }],
    [{ kind: "instant", left: 1, width: 0 }],
  ]);
  expect(ticks.map(({ offsetMs }) => offsetMs)).toEqual([0, 20, 40, 60, 80]);
  expect({ gaps, totalMs }).toEqual({ gaps: [], totalMs: 100 });
});

test("a wait for an endpoint that goes on is one row", () => {
  const events = [event(0, "arrived"), event(10, "waiting", { trigger: "t", rule: "r", endpoint: "crm" })];
  const waiting = [{ ...place, cause: "endpoint", endpoint: "crm", since: iso(0), until: null }];

  expect(layoutWaterfall(timeline(events, { waiting }), origin + 100).rows).toMatchObject([
    { step: { type: "arrived" } },
    { step: { type: "now" }, offsetMs: 10, durationMs: 90 },
  ]);
});

test("each copy has a stay of its own, and a subscription's queue comes after its copy", () => {
  const on = (subscription?: string) => ({ queue: "events", topic: true, subscription });
  const events = [
    event(0, "arrived", on()),
    event(1, "sent", on("books")),
    event(1, "arrived", { queue: "ledger", cause: "subscription" }),
    attempt(2, 5, on("crm")),
    event(3, "published", on()),
  ];

  const stays = layoutWaterfall(timeline(events), origin).bands[0]?.stays;
  expect(stays?.map(({ subscription, queue }) => subscription ?? queue)).toEqual(["events", "books", "crm", "ledger"]);
});

test("an hour between two attempts is compressed, and a slow attempt is not", () => {
  const events = [attempt(0, 30_000, { retryAt: iso(30_000 + hour) }), attempt(30_000 + hour, 30_000)];
  const { rows, gaps } = layoutWaterfall(timeline(events), origin);

  expect(gaps).toEqual([{ left: expect.closeTo(0.42), width: 0.16, ms: hour }]);
  expect(rows[0]?.bars).toEqual([
    { kind: "running", left: 0, width: expect.closeTo(0.42) },
    { kind: "waiting", left: expect.closeTo(0.42), width: expect.closeTo(0.16) },
  ]);
});

test("a retry that is still to come is drawn beyond now, and one brought forward ends its wait", () => {
  const failed = attempt(0, 10, { retryAt: iso(hour) });
  const waiting = [{ ...place, cause: "retry", since: iso(0), until: iso(hour) }];
  const pending = layoutWaterfall(timeline([failed], { waiting }), origin + 5000);
  const hastened = layoutWaterfall(timeline([failed, attempt(6000, 10)]), origin + 7000);

  expect(pending.rows[1]?.spans).toEqual([
    { kind: "waiting", start: origin + 10, end: origin + 5000 },
    { kind: "future", start: origin + 5000, end: origin + hour },
  ]);
  expect(pending.totalMs).toBe(5000);
  expect(hastened.rows[0]?.spans[1]?.end).toBe(origin + 6000);
  expect(hastened.rows[0]?.key).toBe(pending.rows[0]?.key);
});

test("a retry is drawn ahead also while the message waits for another action's endpoint", () => {
  const waiting = [{ ...place, cause: "endpoint", since: iso(0), until: null }];
  const { rows } = layoutWaterfall(timeline([attempt(0, 10, { retryAt: iso(hour) })], { waiting }), origin + 5000);

  expect(rows[0]?.bars.map(({ kind }) => kind)).toEqual(["running", "waiting", "future"]);
});

test("managers with wrong clocks stay in the order of their hops, and an unanswered hop gets a band", () => {
  const traced = timeline(
    [
      event(10, "transferred", { toManager: "HUB", hops: 0, channel: "TO.HUB" }),
      event(40, "hop", { event: "sent", onManager: "HUB", hops: 1, reportedAt: iso(-hour + 5) }),
      event(50, "hop", { event: "received", onManager: "HUB", hops: 1, reportedAt: iso(-hour) }),
    ],
    {
      route: [
        { hop: 1, from: "main", to: "HUB", status: "received", sentAt: iso(10), receivedAt: iso(-hour) },
        { hop: 2, from: "HUB", to: "FAR", status: "unconfirmed", sentAt: iso(-hour + 5), receivedAt: null },
      ],
    },
  );
  const { bands, rows } = layoutWaterfall(traced, origin + 100);

  expect(bands.map(({ manager }) => manager)).toEqual(["main", "HUB", "FAR"]);
  expect(rows.map(({ step }) => (step.type === "hop" ? step.event : step.type))).toEqual([
    "transferred",
    "received",
    "sent",
    "unconfirmed",
  ]);
  expect(rows.map(({ offsetMs }) => offsetMs)).toEqual([0, 0, 0, 0]);
  expect(routeLegs(traced)).toMatchObject([
    [{ channel: { name: "TO.HUB", manager: "main" }, ms: null }, { to: "FAR" }],
  ]);
});

test("a middle manager shows its wait, then when it passed the message on, and a far end links its own channel", () => {
  const hop = { hop: 1, from: "SHOP", to: "main", status: "received", outcome: "passedOn", receivedAt: iso(10) };
  const arrival = event(10, "arrived", { channel: "SHOP.IN", fromManager: "SHOP" });
  const legsOf = (rest: object) => routeLegs(timeline([arrival], { route: [{ ...hop, ...rest }] })).flat();

  expect(legsOf({ onward: "waiting" }).map(stopOf)).toMatchObject([{ word: "Waiting since", at: iso(10) }]);
  expect(legsOf({ onward: "sent", leftAt: iso(hour) }).map(stopOf)).toMatchObject([
    { word: "Passed on", at: iso(hour), waitedMs: hour - 10 },
  ]);
  expect(legsOf({})).toMatchObject([{ channel: { name: "SHOP.IN", manager: "main" } }]);
  const { rows } = layoutWaterfall(timeline([arrival, event(hour, "transferred")]), origin + hour);
  expect(rows[0]?.spans[1]).toEqual({ kind: "waiting", start: origin + 10, end: origin + hour });
});

test("a fan-out has a stay for each queue, and a program's run is one bar", () => {
  const command = { messageId: "msg_2", queue: "jobs" };
  const { bands } = layoutWaterfall(
    timeline([
      event(0, "arrived"),
      event(1, "arrived", { queue: "audit" }),
      event(2, "runStarted", command),
      event(3, "consumed"),
      event(42, "runEnded", { ...command, ms: 40 }),
    ]),
    origin,
  );

  expect(bands[0]?.stays.map(({ queue, rows }) => [queue, rows.map(({ durationMs }) => durationMs)])).toEqual([
    ["orders", [null, null]],
    ["audit", [null]],
    ["jobs", [40]],
  ]);
});

test("whatever the times, every bar lies inside the width, in the order of time, under a key of its own", () => {
  const moment = fc.oneof(fc.nat(20), fc.nat(100 * hour));
  fc.assert(
    fc.property(
      fc.array(fc.tuple(moment, fc.nat(5000)), { minLength: 1, maxLength: 1000, size: "large" }),
      (attempts) => {
        const events = attempts
          .sort(([a], [b]) => a - b)
          .map(([at, ms]) => attempt(at, ms, { retryAt: iso(at + hour) }));
        const { rows } = layoutWaterfall(timeline(events), origin);
        const lefts = rows.map(({ bars }) => bars[0]?.left ?? Number.NaN);

        expect(
          rows.flatMap(({ bars }) => bars).every(({ left, width }) => left >= 0 && width >= 0 && left + width < 1.0001),
        ).toBe(true);
        expect(lefts).toEqual(lefts.toSorted((a, b) => a - b));
        expect(new Set(rows.map(({ key }) => key)).size).toBe(attempts.length);
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test("a thousand rows fold to their ends and those around the selected one", () => {
  const rows = Array.from({ length: 1000 }, (_, index) => index);
  const folded = foldRows(rows, (row) => row === 500);

  expect(folded.map((item) => ("row" in item ? item.row : `+${item.hidden.length}`)).join(" ")).toBe(
    "0 1 2 3 +492 496 497 498 499 500 501 502 503 504 +491 996 997 998 999",
  );
  expect(foldRows(rows.slice(0, 24), () => false)).toHaveLength(24);
});
