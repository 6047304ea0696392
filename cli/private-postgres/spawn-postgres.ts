import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { runProgram } from "../../bin/run-program.js";
import { isRoot } from "../../bin/tool-cache.js";
import { type Account, reachableBy } from "./reachable-programs.ts";

/**
 * Starts one of PostgreSQL's programs on a cluster, in a session of its own, so that Ctrl-C does not take the
 * database away before Signalbox has finished with it.
 */
export async function spawnPostgres(
  program: "initdb" | "postgres",
  args: string[],
  { binDirectory, cluster, log }: { binDirectory: string; cluster: string; log: string },
): Promise<ChildProcess> {
  const account = isRoot ? await handOver(cluster) : undefined;
  const programs = account ? await reachableBy(account, binDirectory) : binDirectory;
  const logFile = openSync(log, "a", 0o600);
  const clusterFile = openSync(cluster, "r");
  // The account cannot walk to the cluster through a parent that is closed to it, but can follow an open descriptor.
  const location = account && process.platform === "linux" ? "/proc/self/fd/3" : cluster;
  try {
    return spawn(join(programs, program), ["-D", location, ...args], {
      ...account,
      cwd: "/",
      detached: true,
      env: { LC_ALL: "C", TZ: "UTC", PATH: process.env.PATH, NODE_ENV: process.env.NODE_ENV },
      stdio: ["ignore", logFile, logFile, clusterFile],
    });
  } finally {
    closeSync(logFile);
    closeSync(clusterFile);
  }
}

/** PostgreSQL refuses to run as root, so a cluster that root owns is given to an ordinary account. */
async function handOver(cluster: string): Promise<Account> {
  const { uid, gid } = statSync(cluster);
  if (uid !== 0) return { uid, gid };
  for (const name of ["postgres", "nobody"]) {
    const { ok } = await runProgram("chown", ["-R", `${name}:`, cluster]);
    if (ok) return handOver(cluster);
  }
  throw new Error('PostgreSQL cannot run as root, and there is no user "postgres" or "nobody" to run it as.');
}
