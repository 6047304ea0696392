import { findProgram } from "../run-program.js";
import { step } from "../step.js";
import { isRoot } from "../tool-cache.js";

/** Installs Debian packages as root, and otherwise says how. @param {string} what @param {string[]} packages @returns {Promise<void>} */
export async function installSystemPackages(what, packages) {
  if (!isRoot || !findProgram("apt-get")) {
    const command = process.platform === "darwin" ? "brew install" : "sudo apt-get install";
    throw new Error(`The tests need ${what}: run "${command} ${packages.join(" ")}".`);
  }
  await step("Updating the list of system packages", "apt-get", ["update"]);
  await step(`Installing ${what}`, "apt-get", ["install", "-y", "--no-install-recommends", ...packages], {
    env: { DEBIAN_FRONTEND: "noninteractive" },
  });
}
