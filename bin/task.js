import { installPackages, setUpCheckout } from "./checkout.js";
import { launch } from "./launch.js";
import { buildPackage, isInstallInCheckout } from "./tasks/build-package.js";
import { runBrowserTests } from "./tasks/run-browser-tests.js";
import { runChecks } from "./tasks/run-checks.js";
import { runUnitTests } from "./tasks/run-unit-tests.js";
import { report, runVisibly } from "./tasks/tally.js";

const [name = "", ...args] = process.argv.slice(2);

/** @param {string} script @returns {Promise<void>} */
async function runScript(script) {
  process.exitCode = (await runVisibly(process.execPath, [script, ...args])) ? 0 : 1;
}

/** @param {string} script @returns {Promise<void>} */
async function runBench(script) {
  await installPackages("bench");
  await runScript(script);
}

/** What package.json's scripts do, each in a checkout that is set up. @type {Record<string, () => Promise<void>>} */
const tasks = {
  test: async () => report([await runChecks(), await runUnitTests(), await runBrowserTests([])]),
  e2e: async () => report([await runBrowserTests(args)]),
  bench: () => runBench("bench/run.ts"),
  chaos: () => runBench("bench/chaos/run.ts"),
  simulate: () => runScript("test/simulation/run.ts"),
  prepare: buildPackage,
};

if (name !== "prepare" || !isInstallInCheckout()) {
  await launch(async () => {
    const task = tasks[name];
    if (!task) throw new Error(`There is no task "${name}": use one of ${Object.keys(tasks).join(", ")}.`);
    await setUpCheckout({ dashboard: true });
    await task();
  });
}
