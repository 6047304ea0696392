import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { progress, shareCompiledCode, tool } from "../step.js";
import { failureOf, runVisibly } from "./tally.js";
import { withTemporaryDirectory } from "./with-temporary-directory.js";

/** @returns {Promise<import("./tally.js").Tally>} */
export function runUnitTests() {
  progress("Unit and integration tests");
  shareCompiledCode();
  // Copied now, because the browser tests run beside these and change this process's environment.
  const env = { ...process.env };
  return withTemporaryDirectory(async (directory) => {
    const file = path.join(directory, "results.json");
    const args = ["run", "--reporter=default", "--reporter=json", "--outputFile", file];
    const ok = await runVisibly(tool("vitest"), args, env);
    /** @type {{assertionResults: {status: string, fullName: string, failureMessages: string[]}[]}[]} */
    const files = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).testResults : [];
    const tests = files.flatMap(({ assertionResults }) => assertionResults);
    const failures = tests
      .filter(({ status }) => status === "failed")
      .map(({ fullName, failureMessages }) => failureOf(fullName, failureMessages[0]));
    if (!ok && failures.length === 0) failures.push("Vitest, outside any test");
    return { passed: tests.filter(({ status }) => status === "passed").length, failures };
  });
}
