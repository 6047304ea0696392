import { expect, test } from "vitest";
import { numbered } from "../../../test/webhook-checks.ts";
import { createWorld } from "../../../test/world.ts";
import { Widening } from "./widening.ts";

/** The widths of successive rounds, with calls always waiting, at a receiver whose answers take `msAt(width)`. */
function widthsOf(widening: Widening, rounds: number, msAt: (width: number) => number, start = 0): number[] {
  let now = start;
  return Array.from({ length: rounds }, () => {
    const { width } = widening;
    widening.noteFull();
    for (let call = 0; call < width; call++) widening.noteAnswer(now, msAt(width));
    now += msAt(width);
    return widening.width;
  });
}

test("it widens for as long as answers come as quickly, up to what a lane holds", () => {
  expect(widthsOf(new Widening(), 7, () => 100)).toEqual([192, 288, 432, 648, 972, 1000, 1000]);
});

test("it goes back a step at a receiver that only queues the further calls, and stays there", () => {
  const workers = 200;
  const msAt = (width: number) => 100 * Math.max(1, width / workers);

  expect(widthsOf(new Widening(), 6, msAt)).toEqual([192, 288, 192, 192, 192, 192]);
});

test.each([5, 1500])("it does not widen for answers that take %i ms", (ms) => {
  expect(widthsOf(new Widening(), 2, () => ms)).toEqual([128, 128]);
});

test("it does not widen while no call has to wait", () => {
  const widening = new Widening();
  for (let call = 0; call < 1000; call++) widening.noteAnswer(call * 100, 100);

  expect(widening.width).toBe(128);
});

test("one failure takes it all back for five minutes", () => {
  const widening = new Widening();
  widthsOf(widening, 4, () => 100);

  widening.noteFailure(400);

  expect(widthsOf(widening, 2, () => 100, 290_000)).toEqual([128, 128]);
  expect(widthsOf(widening, 2, () => 100, 301_000)).toEqual([192, 288]);
});

test.each([
  { concurrencyLimit: null, second: 192 },
  { concurrencyLimit: 128, second: 128 },
])("with a limit of $concurrencyLimit, 128 answers in 100 ms let $second calls go at once", async (wanted) => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders", endpoint: { concurrencyLimit: wanted.concurrencyLimit } });
  const { receiver } = world;
  receiver.respond = () => "hold";
  await world.put("orders", ...numbered(400));
  await receiver.received(128);

  world.clock.advance(100);
  for (const { response } of receiver.requests.slice()) response.end();
  await receiver.received(128 + wanted.second);
  // A round trip in which a further call could arrive.
  await world.services.pool.query("select 1");

  expect(receiver.requests).toHaveLength(128 + wanted.second);
});
