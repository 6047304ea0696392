import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants } from "node:fs";
import path from "node:path";

/** @returns {string[]} */
export function pathDirectories() {
  return (process.env.PATH ?? "").split(path.delimiter).filter(Boolean);
}

/** @param {string} file @returns {boolean} */
export function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The first of the named programs that is on PATH. @param {string[]} names @returns {string | undefined} */
export function findProgram(...names) {
  return names.flatMap((name) => pathDirectories().map((directory) => path.join(directory, name))).find(isExecutable);
}

/**
 * Runs a program to its end and collects what it prints, on both streams.
 * @param {string} program @param {string[]} args @param {import("node:child_process").SpawnOptions} [options]
 * @returns {Promise<{ok: boolean, output: string}>}
 */
export async function runProgram(program, args, options = {}) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding("utf8").on("data", (text) => {
      output += text;
    });
  }
  const [code] = await once(child, "close").catch((error) => {
    output += error.message;
    return [1];
  });
  return { ok: code === 0, output };
}
