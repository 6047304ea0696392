import path from "node:path";
import { fileURLToPath } from "node:url";
import { runProgram } from "./run-program.js";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Progress goes to standard error, because standard output may be a command's JSON. @param {string} line @returns {void} */
export function progress(line) {
  console.error(`signalbox: ${line}`);
}

/** An installed package's command. @param {string} name @returns {string} */
export function tool(name) {
  return path.join(root, "node_modules", ".bin", name);
}

/**
 * Runs one step of the set-up. What the program prints is shown only if it fails.
 * @param {string} title @param {string} program @param {string[]} args
 * @param {{cwd?: string, env?: Record<string, string>}} [options] @returns {Promise<void>}
 */
export async function step(title, program, args, { cwd = root, env } = {}) {
  progress(title);
  const quiet = { NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1" };
  const { ok, output } = await runProgram(program, args, { cwd, env: { ...process.env, ...quiet, ...env } });
  if (!ok) throw new Error(`${output.trim()}\n\n${title} failed: "${[path.basename(program), ...args].join(" ")}".`);
}

/** Tests start hundreds of processes and threads, and each would otherwise compile the same modules afresh. @returns {void} */
export function shareCompiledCode() {
  process.env.NODE_COMPILE_CACHE = path.join(root, "node_modules", ".cache", "compiled");
}
