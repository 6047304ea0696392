import { runProgram } from "../run-program.js";
import { root } from "../step.js";

/** @typedef {{passed: number, failures: string[]}} Tally */

/**
 * Runs a program in the checkout, on this terminal.
 * @param {string} program @param {string[]} args @param {NodeJS.ProcessEnv} [env] @returns {Promise<boolean>}
 */
export async function runVisibly(program, args, env) {
  const { ok, output } = await runProgram(program, args, { cwd: root, env, stdio: "inherit" });
  if (output) console.error(output);
  return ok;
}

/** A test's name and the start of its error, for those who see only a log's end. @param {string} name @param {string | null | undefined} error @returns {string} */
export function failureOf(name, error) {
  return [name, ...(error ?? "").split("\n", 3)].join("\n  ");
}

/** Prints the closing line and sets the exit code. @param {Tally[]} tallies @returns {void} */
export function report(tallies) {
  const passed = tallies.reduce((sum, tally) => sum + tally.passed, 0);
  const failures = tallies.flatMap((tally) => tally.failures);
  for (const failure of failures) console.log(`FAILED ${failure}`);
  console.log(`${passed} passed, ${failures.length} failed`);
  process.exitCode = failures.length === 0 ? 0 : 1;
}
