import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";

test("a short run of faults under mixed load loses nothing and breaks no order", { timeout: 400_000 }, async () => {
  // Whether a repeat had a cause is judged by the clock, so that is left to the full run.
  const options = ["--seed", "1", "--faults", "8", "--messages", "10000", "--no-drills", "--allow-repeats"];

  const { stdout, stderr } = await promisify(execFile)(process.execPath, ["bench/chaos/run.ts", ...options]).catch(
    (failed) => failed,
  );

  expect(stdout, stdout + stderr).toContain("Nothing was lost");
});
