import { isUtf8 } from "node:buffer";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { win32 } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { MonitorSettings } from "../monitor-settings.ts";
import type { Launch, Platform, ProcessTree } from "../platform.ts";
import { launchBatch, launchExecutable, launchPowerShell } from "./command-lines.ts";
import { type Kernel32, loadKernel32 } from "./kernel32.ts";
import { faultOfPath, findProgram, identity, kindOf } from "./program-path.ts";

const TASKKILL_MS = 5000;

/** Windows' own programs are started by their full paths, so that no file of the same name can take their place. */
function systemProgram(name: string): string {
  return win32.join(process.env.SystemRoot ?? "C:\\Windows", "System32", name);
}

/**
 * Node cannot start a program inside a job, only add it a moment later. So `taskkill` goes first, for whatever was
 * started in that moment. It would not do alone, since it misses a process whose parent has exited.
 */
function processTree(kernel: Kernel32, child: ChildProcess): ProcessTree {
  const job = kernel.jobFor(child.pid as number);
  let ending: Promise<void> | undefined;
  async function end(): Promise<void> {
    try {
      const args = ["/f", "/t", "/pid", `${child.pid}`];
      const options = { stdio: "ignore", windowsHide: true, timeout: TASKKILL_MS } as const;
      await once(spawn(systemProgram("taskkill.exe"), args, options), "exit");
    } catch {
      // A policy may forbid taskkill, and the job is ended all the same.
    }
    job.terminate();
    child.kill();
  }
  return {
    end() {
      ending ??= end();
    },
    close() {
      if (ending) job.terminate();
      void Promise.resolve(ending).then(job.release);
    },
  };
}

/** Variables' names have no case on Windows, so `Signalbox_Token` is the monitor's token too. */
export function withoutOwnVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = { ...env };
  for (const name of Object.keys(kept)) if (name.toUpperCase().startsWith("SIGNALBOX_")) delete kept[name];
  return kept;
}

/** Line by line, because a script's own lines and those of the programs that it calls may differ in encoding. */
export function decodeLines(bytes: Buffer, decodeOem: Kernel32["decodeOem"]): string {
  return bytes.toString("latin1").replace(/[^\n]+/g, (text) => {
    const line = Buffer.from(text, "latin1");
    return isUtf8(line) ? line.toString() : decodeOem(line);
  });
}

export async function windows({ allow, powershell }: MonitorSettings): Promise<Platform> {
  for (const program of allow) {
    const fault = faultOfPath(program);
    if (fault) throw new Error(`"${program}" cannot be allowed. ${fault}`);
  }
  if (powershell && kindOf(powershell) !== "executable")
    throw new Error("--powershell: give the program's whole name, such as pwsh.exe.");
  const kernel = await loadKernel32();

  async function launch(program: string, args: string[]): Promise<Launch> {
    const file = await findProgram(program);
    // The folder that it was found in is a part of the path too.
    const fault = faultOfPath(file);
    if (fault) throw new Error(`It is ${file}. ${fault}`);
    const kind = kindOf(file);
    if (kind === "executable") return launchExecutable(file, args, kernel.asAnsi);
    if (kind === "batch") return launchBatch(systemProgram("cmd.exe"), file, args, kernel.asAnsi);
    const shell = await findProgram(powershell ?? systemProgram("WindowsPowerShell\\v1.0\\powershell.exe"));
    return launchPowerShell(shell, file, args);
  }

  return {
    identity,
    launch,
    inherited: withoutOwnVariables,
    treeOf: (child) => processTree(kernel, child),
    // PowerShell 7 colours its errors, even in a pipe.
    decodeOutput: (bytes) => stripVTControlCharacters(decodeLines(bytes, kernel.decodeOem)),
  };
}
