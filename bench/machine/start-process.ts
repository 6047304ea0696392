import { spawn } from "node:child_process";
import { once } from "node:events";
import { open, readFile } from "node:fs/promises";
import { connect } from "node:net";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const START_TIMEOUT_MS = 300_000;
const STOP_TIMEOUT_MS = 30_000;

export interface Program {
  command: string;
  args: string[];
  env?: NodeJS.ProcessEnv;
  /** Where its output is kept, so that reading it costs the generator nothing. */
  folder: string;
  /** It is given what has been written to that output since the program started. */
  isReady?: (said: string) => boolean | Promise<boolean>;
}

export interface Running {
  pid: number;
  stop(): Promise<void>;
}

export async function startProcess(resources: AsyncDisposableStack, program: Program): Promise<Running> {
  const name = basename(program.command);
  const logPath = join(program.folder, `${name}.log`);
  await using log = await open(logPath, "a");
  const { size: saidBefore } = await log.stat();
  const child = spawn(program.command, program.args, {
    env: { ...process.env, ...program.env },
    stdio: ["ignore", log.fd, log.fd],
  });
  const exited = Promise.withResolvers<void>();
  const hasExited = (): boolean => child.exitCode !== null || child.signalCode !== null;
  child.once("exit", () => exited.resolve());
  await once(child, "spawn");

  let stopping: Promise<void> | undefined;
  const terminate = async (): Promise<void> => {
    const endedEarly = hasExited();
    child.kill("SIGTERM");
    const timer = setTimeout(() => child.kill("SIGKILL"), STOP_TIMEOUT_MS);
    await exited.promise;
    clearTimeout(timer);
    if (endedEarly || child.exitCode)
      console.error(`${name} failed:\n${(await readFile(logPath, "utf8")).slice(-3000)}`);
  };
  const stop = (): Promise<void> => (stopping ??= terminate());
  resources.defer(stop);

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (program.isReady && !(await program.isReady((await readFile(logPath)).toString("utf8", saidBefore)))) {
    if (hasExited() || Date.now() > deadline) throw new Error(`${name} ${program.args.join(" ")} did not start.`);
    await sleep(50);
  }
  return { pid: Number(child.pid), stop };
}

export async function isListening(port: number): Promise<boolean> {
  const socket = connect({ host: "127.0.0.1", port });
  return await once(socket, "connect")
    .then(() => true)
    .catch(() => false)
    .finally(() => socket.destroy());
}
