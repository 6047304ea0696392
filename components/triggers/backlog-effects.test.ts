import { expect, test } from "vitest";
import { backlogEffects } from "./backlog-effects.ts";

const none = { queue: "q", manager: "main", waiting: 5, tried: 5, exact: true, sent: 0, discarded: 0, deadLettered: 0 };
const cutOff = { ...none, waiting: 30_000, tried: 10_000, exact: false };

test("a change that touches no waiting message has nothing to say, and one that does gives each count", () => {
  expect(backlogEffects(none)).toEqual([]);
  expect(backlogEffects({ ...none, sent: 1, discarded: 4 })).toEqual([
    "1 message will be acted on by a rule at once.",
    "4 messages will be discarded.",
  ]);
});

test("a count that was cut off says so, even when it is zero", () => {
  expect(backlogEffects({ ...cutOff, deadLettered: 10_000 })).toEqual([
    "At least 10,000 messages will be dead-lettered.",
    "Only the oldest 10,000 were tried. The other 20,000 may be affected.",
  ]);
  expect(backlogEffects(cutOff)).toEqual([
    "Only the oldest 10,000 were tried, and nothing changes for those. The other 20,000 may be affected.",
  ]);
});
