import { expect, test } from "vitest";
import { sharedReads } from "./shared-reads.ts";

test("callers share a read, but never one that began before they asked, even if that fails", async () => {
  let reads = 0;
  const read = sharedReads(async () => {
    if (++reads === 1) throw new Error("The first fails.");
    return reads;
  });

  const answers = await Promise.all([read("a").catch(() => "failed"), read("a"), read("a")]);

  expect(answers).toEqual(["failed", 2, 2]);
  expect(await read("a")).toBe(3);
});
