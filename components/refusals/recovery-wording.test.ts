import { expect, test } from "vitest";
import { recoveredSentence } from "./recovery-wording.ts";

test("a recovery claims only the messages that it put, and says why they are fewer than were shown", () => {
  const done = { messageIds: ["a"], repeats: 0, stillRefused: [], stoppedBy: null };

  expect(recoveredSentence(done, 1)).toBe("Put 1 message.");
  expect(recoveredSentence({ ...done, repeats: 2, stoppedBy: "The queue is full." }, 5)).toBe(
    "Put 1 of 5 messages. 2 had been put meanwhile. Stopped: The queue is full.",
  );
});
