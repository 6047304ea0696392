import { constants, setPriority } from "node:os";
import { setUpCheckout } from "../checkout.js";
import { installCypress } from "./install-cypress.js";
import { runBrowserTests } from "./run-browser-tests.js";
import { runChecks } from "./run-checks.js";
import { runUnitTests } from "./run-unit-tests.js";

/**
 * Sets up the checkout and runs everything. Each part leaves cores idle while it waits, so they run in pairs.
 * @returns {Promise<import("./tally.js").Tally[]>}
 */
export async function runAllTests() {
  const installed = installCypress();
  // A failure to install is reported by the browser tests, and does not stop the others.
  const settled = Promise.allSettled([installed]);
  await setUpCheckout({ dashboard: true });
  const checks = await runChecks();
  // A unit test may install PgBouncer, and apt-get runs only one installation at a time.
  await settled;
  // A server's worker threads lower their own priority, and would hardly run beside a busy browser. From the lowest
  // there is no way down, so all take equal turns.
  setPriority(constants.priority.PRIORITY_LOW);
  return [checks, ...(await Promise.all([runUnitTests(), runBrowserTests([], installed)]))];
}
