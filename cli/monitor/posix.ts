import type { ChildProcess } from "node:child_process";
import { resolve } from "node:path";
import type { Platform, ProcessTree } from "./platform.ts";

/** From SIGTERM to SIGKILL. */
const KILL_AFTER_MS = 5000;

function processGroup({ pid }: ChildProcess): ProcessTree {
  let killing: NodeJS.Timeout | undefined;
  const signal = (name: NodeJS.Signals): void => {
    try {
      process.kill(-(pid as number), name);
    } catch {
      // All of the group has already ended.
    }
  };
  return {
    end() {
      signal("SIGTERM");
      killing ??= setTimeout(signal, KILL_AFTER_MS, "SIGKILL");
    },
    close() {
      clearTimeout(killing);
      if (killing) signal("SIGKILL");
    },
  };
}

export const posix: Platform = {
  identity: (program) => (program.includes("/") ? resolve(program) : program),
  // Its own process group lets a timeout reach what a program started, and keeps Ctrl-C from reaching any of it.
  launch: async (file, args) => ({ file, args, options: { detached: true } }),
  inherited: (env) => env,
  treeOf: processGroup,
  decodeOutput: (bytes) => bytes.toString(),
};
