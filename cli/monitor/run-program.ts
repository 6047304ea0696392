import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import type { Inputs } from "../../client/index.ts";

const KEPT_OUTPUT_BYTES = 4096;
/** From SIGTERM to SIGKILL. */
const KILL_AFTER_MS = 5000;
/** A program may leave a child behind that keeps its output open. The run does not wait for that one. */
const LAST_OUTPUT_MS = 200;
/** Its own process group lets a timeout reach what a program started, and keeps Ctrl-C from reaching any of it. */
const OWN_GROUP = process.platform !== "win32";

export type RunResult = Omit<Inputs["triggering"]["runEnded"], "name" | "manager" | "receipt" | "host">;

export interface Run {
  program: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  input: Buffer;
  timeoutSeconds: number;
  stop: AbortSignal;
  onStart(): void;
}

function kill(child: ChildProcessWithoutNullStreams, signal: NodeJS.Signals): void {
  try {
    if (OWN_GROUP) process.kill(-(child.pid as number), signal);
    else child.kill(signal);
  } catch {
    // All of the group has already ended.
  }
}

/** Passes the program's output on to the monitor's, and gives a way to read the end of it. */
function followOutput(child: ChildProcessWithoutNullStreams): () => string {
  let tail = Buffer.alloc(0);
  for (const name of ["stdout", "stderr"] as const) {
    (child[name] as Socket).unref().on("data", (chunk: Buffer) => {
      tail = Buffer.concat([tail, chunk]).subarray(-KEPT_OUTPUT_BYTES);
      process[name].write(chunk);
    });
  }
  return () => tail.toString();
}

async function supervise(
  child: ChildProcessWithoutNullStreams,
  { input, timeoutSeconds, stop }: Run,
): Promise<RunResult> {
  const startedAt = performance.now();
  const output = followOutput(child);
  const closed = once(child, "close");
  // A program need not read its input.
  child.stdin.on("error", () => undefined).end(input);

  let ended: "timedOut" | "stopped" | undefined;
  const timers: NodeJS.Timeout[] = [];
  const end = (cause: typeof ended): void => {
    ended ??= cause;
    kill(child, "SIGTERM");
    timers.push(setTimeout(kill, KILL_AFTER_MS, child, "SIGKILL"));
  };
  const onStop = (): void => end("stopped");
  if (Number.isFinite(timeoutSeconds)) timers.push(setTimeout(end, timeoutSeconds * 1000, "timedOut"));
  if (stop.aborted) onStop();
  else stop.addEventListener("abort", onStop);

  const [exitCode, signal] = (await once(child, "exit")) as [number | null, string | null];
  const ms = Math.round(performance.now() - startedAt);
  stop.removeEventListener("abort", onStop);
  for (const timer of timers) clearTimeout(timer);
  if (ended) kill(child, "SIGKILL");
  await Promise.race([closed, pause(LAST_OUTPUT_MS)]);
  const outcome = ended ?? (exitCode === 0 ? "succeeded" : "failed");
  return { outcome, exitCode: exitCode ?? undefined, signal: signal ?? undefined, ms, output: output() };
}

/** Runs a program to its end, with no shell. */
export async function runProgram(run: Run): Promise<RunResult> {
  let child: ChildProcessWithoutNullStreams;
  try {
    child = spawn(run.program, run.args, { env: run.env, detached: OWN_GROUP, windowsHide: true });
    await once(child, "spawn");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const causes: Record<string, string> = {
      ENOENT: "The program, or the interpreter in its first line, does not exist.",
      EACCES: "The monitor's user may not execute it.",
      E2BIG: "Its arguments are too long. Pass large values on standard input.",
    };
    return { outcome: "notStarted", output: causes[code ?? ""] ?? message.slice(0, KEPT_OUTPUT_BYTES) };
  }
  run.onStart();
  return supervise(child, run);
}
