import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import type { Inputs } from "../../client/index.ts";
import { type Platform, type ProcessTree, UnpassableArguments } from "./platform.ts";

const KEPT_OUTPUT_BYTES = 4096;
/** A program may leave a child behind that keeps its output open. The run does not wait for that one. */
const LAST_OUTPUT_MS = 200;

export type RunResult = Omit<Inputs["triggering"]["runEnded"], "name" | "manager" | "receipt" | "host">;

export interface Run {
  platform: Platform;
  program: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  input: Buffer;
  timeoutSeconds: number;
  stop: AbortSignal;
  onStart(): void;
}

/** Passes the program's output on to the monitor's, and gives a way to read the end of it. */
function followOutput(child: ChildProcessWithoutNullStreams): () => Buffer {
  let tail = Buffer.alloc(0);
  for (const name of ["stdout", "stderr"] as const) {
    (child[name] as Socket).unref().on("data", (chunk: Buffer) => {
      tail = Buffer.concat([tail, chunk]).subarray(-KEPT_OUTPUT_BYTES);
      process[name].write(chunk);
    });
  }
  return () => {
    // The cut may have fallen inside a UTF-8 character, whose further bytes all begin with the bits 10.
    const firstWhole = tail.subarray(0, 4).findIndex((byte) => byte >> 6 !== 0b10);
    return tail.length === KEPT_OUTPUT_BYTES && firstWhole > 0 ? tail.subarray(firstWhole) : tail;
  };
}

async function supervise(
  child: ChildProcessWithoutNullStreams,
  tree: ProcessTree,
  { platform, input, timeoutSeconds, stop }: Run,
): Promise<RunResult> {
  const startedAt = performance.now();
  const output = followOutput(child);
  const closed = once(child, "close");
  // A program need not read its input.
  child.stdin.on("error", () => undefined).end(input);

  let ended: "timedOut" | "stopped" | undefined;
  const end = (cause: typeof ended): void => {
    ended ??= cause;
    tree.end();
  };
  const onStop = (): void => end("stopped");
  const timer = Number.isFinite(timeoutSeconds) ? setTimeout(end, timeoutSeconds * 1000, "timedOut") : undefined;
  if (stop.aborted) onStop();
  else stop.addEventListener("abort", onStop);

  const [exitCode, signal] = (await once(child, "exit")) as [number | null, string | null];
  const ms = Math.round(performance.now() - startedAt);
  stop.removeEventListener("abort", onStop);
  clearTimeout(timer);
  tree.close();
  // What a program left running may hold its input open and never read it.
  child.stdin.destroy();
  await Promise.race([closed, pause(LAST_OUTPUT_MS)]);
  const outcome = ended ?? (exitCode === 0 ? "succeeded" : "failed");
  return {
    outcome,
    exitCode: exitCode ?? undefined,
    signal: signal ?? undefined,
    ms,
    output: platform.decodeOutput(output()),
  };
}

/** Runs a program to its end. */
export async function runProgram(run: Run): Promise<RunResult> {
  let child: ChildProcessWithoutNullStreams;
  try {
    const { file, args, env, options } = await run.platform.launch(run.program, run.args);
    child = spawn(file, args, { ...options, env: { ...run.env, ...env } });
    await once(child, "spawn");
  } catch (error) {
    if (error instanceof UnpassableArguments) return { outcome: "refused", output: error.message, retry: false };
    const { code, message } = error as NodeJS.ErrnoException;
    const causes: Record<string, string> = {
      ENOENT: "The program, or the interpreter in its first line, does not exist.",
      EACCES: "The monitor's user may not execute it.",
      EFTYPE: "It is not a program that this system can run.",
      UNKNOWN:
        "Windows would not start it. It may be no program, or be for another processor, or a policy may block it.",
      E2BIG: "Its arguments are too long. Pass large values on standard input.",
    };
    return { outcome: "notStarted", output: causes[code ?? ""] ?? message.slice(0, KEPT_OUTPUT_BYTES) };
  }
  // Before anything else, so that the program has had no time to start others.
  const tree = run.platform.treeOf(child);
  run.onStart();
  return supervise(child, tree, run);
}
