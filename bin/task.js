import { installPackages, setUpCheckout } from "./checkout.js";
import { launch } from "./launch.js";
import { buildPackage, buildSmallPackage, isInstallInCheckout } from "./tasks/build-package.js";
import { runAllTests } from "./tasks/run-all-tests.js";
import { runBrowserTests } from "./tasks/run-browser-tests.js";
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

/** @param {() => Promise<void>} task @returns {() => Promise<void>} */
function afterSetUp(task) {
  return () => setUpCheckout({ dashboard: true }).then(task);
}

/** What package.json's scripts do. @type {Record<string, () => Promise<void>>} */
const tasks = {
  test: async () => report(await runAllTests()),
  e2e: afterSetUp(async () => report([await runBrowserTests(args)])),
  bench: afterSetUp(() => runBench("bench/run.ts")),
  chaos: afterSetUp(() => runBench("bench/chaos/run.ts")),
  "chaos:outbox": afterSetUp(() => runBench("bench/chaos/outbox.ts")),
  "chaos:schedules": afterSetUp(() => runBench("bench/chaos/schedules.ts")),
  simulate: afterSetUp(() => runScript("test/simulation/run.ts")),
  "sqs-clients": afterSetUp(() => runScript("test/sqs-clients/run.ts")),
  promtool: afterSetUp(() => runScript("test/prometheus/run.ts")),
  wine: () => setUpCheckout({ dashboard: false }).then(() => runScript("test/wine/run.ts")),
  prepare: afterSetUp(buildPackage),
  "prepack-client": () => setUpCheckout({ dashboard: false }).then(() => buildSmallPackage("client")),
  "prepack-cli": () => setUpCheckout({ dashboard: false }).then(() => buildSmallPackage("cli")),
};

if (name !== "prepare" || !isInstallInCheckout()) {
  await launch(async () => {
    const task = tasks[name];
    if (!task) throw new Error(`There is no task "${name}": use one of ${Object.keys(tasks).join(", ")}.`);
    await task();
  });
}
