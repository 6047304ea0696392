import { readdirSync } from "node:fs";
import { progress, root, tool } from "../step.js";
import { runVisibly } from "./tally.js";

const SOURCES = ["app", "components", "server", "client", "common", "cli"];

/** Each runs if its configuration file is there. */
const CHECKS = [
  { title: "Lint and format", config: "biome.json", program: "biome", args: ["check", "--error-on-warnings"] },
  { title: "Types", config: "tsconfig.json", program: "tsc", args: [] },
  { title: "Types of the launcher", config: "bin", program: "tsc", args: ["-p", "bin"] },
  { title: "Unused code", config: "knip.", program: "knip", args: [] },
  { title: "Layers", config: ".dependency-cruiser.", program: "depcruise", args: SOURCES },
];

/** @returns {Promise<import("./tally.js").Tally>} */
export async function runChecks() {
  const files = readdirSync(root);
  const checks = CHECKS.filter(({ config }) => files.some((file) => file.startsWith(config)));
  const failures = [];
  for (const { title, program, args } of checks) {
    progress(title);
    if (!(await runVisibly(tool(program), args))) failures.push(`${title} (${program})`);
  }
  return { passed: checks.length - failures.length, failures };
}
