import { expect, test } from "vitest";
import { divideSlots } from "./divide-slots.ts";

const lease = (processId: number, wanted: number, held = 0) => ({
  processId,
  wanted,
  held,
  since: processId,
  until: 0,
});

test("a process gets the slots that the others do not want, or an even part if they all want more", () => {
  expect(divideSlots(10, lease(1, 1), [])).toBe(10);
  expect(divideSlots(10, lease(1, 10), [lease(2, 2)])).toBe(8);
  expect(divideSlots(10, lease(1, 10), [lease(2, 10)])).toBe(5);
  expect(divideSlots(10, lease(1, 0), [])).toBe(0);
});

test("it gets no slot that another still holds", () => {
  expect(divideSlots(10, lease(1, 10), [lease(2, 10, 9)])).toBe(1);
  expect(divideSlots(2, lease(1, 2), [lease(2, 2, 9)])).toBe(0);
});

test("a single slot goes to the process that has waited longest", () => {
  expect(divideSlots(1, lease(1, 1), [lease(2, 1)])).toBe(1);
  expect(divideSlots(1, lease(2, 1), [lease(1, 1)])).toBe(0);
});
