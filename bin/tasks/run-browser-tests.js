import { createRequire } from "node:module";
import path from "node:path";
import { findProgram } from "../run-program.js";
import { progress, root, shareCompiledCode } from "../step.js";
import { installCypress } from "./install-cypress.js";
import { failureOf } from "./tally.js";
import { withTestServer } from "./with-test-server.js";

/** @typedef {{error: string | null, spec: {name: string}, tests: {state: string, title: string[], displayError: string | null}[] | null}} SpecRun */

/**
 * @param {string[]} args Options of `cypress run`.
 * @param {Promise<void>} [installed] An installation of Cypress that was begun earlier.
 * @returns {Promise<import("./tally.js").Tally>}
 */
export async function runBrowserTests(args, installed = installCypress()) {
  try {
    await installed;
    progress("Browser tests");
    shareCompiledCode();
    const runs = await withTestServer((server) => runCypress(server, args));
    const tests = runs.flatMap((run) => run.tests ?? []);
    return {
      passed: tests.filter(({ state }) => state === "passed").length,
      failures: [
        ...runs.filter(({ error }) => error).map(({ spec, error }) => failureOf(spec.name, error)),
        ...tests
          .filter(({ state }) => state === "failed")
          .map(({ title, displayError }) => failureOf(title.join(" > "), displayError)),
      ],
    };
  } catch (error) {
    console.error(/** @type {Error} */ (error).message);
    return { passed: 0, failures: ["Cypress, outside any test"] };
  }
}

/** @param {import("./with-test-server.js").TestServer} server @param {string[]} args @returns {Promise<SpecRun[]>} */
async function runCypress({ url, ...env }, args) {
  const project = path.join(root, "e2e");
  // Nobody watches the log of commands beside the page, and drawing it slows every test.
  process.env.CYPRESS_NO_COMMAND_LOG = "1";
  const cypress = createRequire(path.join(project, "package.json"))("cypress");
  const options = await cypress.cli.parseRunArguments(["cypress", "run", ...args]);
  const result = await cypress.run({
    browser: findProgram("chromium") ?? "electron",
    ...options,
    project,
    config: { baseUrl: url, ...(!options.spec && { specPattern: "support/every-spec.ts" }) },
    env,
  });
  if (result.status === "failed") throw new Error(result.message);
  return result.runs;
}
