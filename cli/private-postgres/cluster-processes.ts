import { readFileSync, statSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { runProgram } from "../../bin/run-program.js";

export const SOCKET_FILE = ".s.PGSQL.5432";

type Process = { pid: number; command: string };

/** Every process of a cluster shows this name, so none is mistaken for a stranger that was given a reused id. */
export function clusterName(cluster: string): string {
  const { dev, ino } = statSync(cluster, { bigint: true });
  return `signalbox-${dev}-${ino}-db`;
}

/** The process id of the cluster's main server process, if it runs. */
export async function findPostmaster(cluster: string): Promise<number | undefined> {
  const setting = `cluster_name=${clusterName(cluster)}`;
  return (await listProcesses()).find(({ command }) => command.includes(setting))?.pid;
}

/**
 * Clears what a killed server left: backends that hold its shared memory, and lock files that PostgreSQL would
 * respect because their process id now belongs to a zombie or a stranger. Returns false if a server runs after all.
 */
export async function clearRemains(cluster: string): Promise<boolean> {
  const title = `postgres: ${clusterName(cluster)}:`;
  const lockFiles = ["postmaster.pid", `${SOCKET_FILE}.lock`].map((name) => join(cluster, name));
  // All is noted before the check, so that nothing of a server that starts meanwhile is taken for remains.
  const backends = (await listProcesses()).filter(({ command }) => command.startsWith(title));
  const locks = lockFiles.map(readLock);
  if (await findPostmaster(cluster)) return false;
  for (const { pid } of backends) signal(pid, "SIGKILL");
  await Promise.all(
    lockFiles
      .filter((file, index) => locks[index] !== undefined && readLock(file) === locks[index])
      .map((file) => rm(file, { force: true })),
  );
  return true;
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

function readLock(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return undefined;
  }
}

async function listProcesses(): Promise<Process[]> {
  // Small Linux images have no ps.
  if (process.platform === "linux") {
    const pids = (await readdir("/proc")).map(Number).filter(Number.isInteger);
    return Promise.all(
      pids.map(async (pid) => ({ pid, command: await readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => "") })),
    );
  }
  const { output } = await runProgram("ps", ["-axww", "-o", "pid=,command="]);
  return [...output.matchAll(/^\s*(\d+) (.*)$/gm)].map(([, pid, command = ""]) => ({ pid: Number(pid), command }));
}
