import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";

test("a short run of faults, changes of settings and a failover breaks no promise", { timeout: 600_000 }, async () => {
  const options = ["--seed", "1", "--faults", "4", "--messages", "6000", "--no-drills"];

  const { stdout, stderr } = await promisify(execFile)(process.execPath, ["bench/chaos/run.ts", ...options]).catch(
    (failed) => failed,
  );

  expect(stdout, stdout + stderr).toContain("Nothing was lost");
  expect(stdout).not.toContain("lost by failover 1: nothing");
});
