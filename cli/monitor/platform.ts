import type { ChildProcess } from "node:child_process";

export type Environment = Record<string, string | undefined>;

/** What to give `spawn`. */
export interface Launch {
  file: string;
  args: string[];
  /** Added to the program's environment. */
  env?: Environment;
  options: { detached?: boolean; windowsHide?: boolean; windowsVerbatimArguments?: boolean; argv0?: string };
}

/** A program and everything that it starts. */
export interface ProcessTree {
  /** Lets the processes tidy up first, where the system has a way to. */
  end(): void;
  /** Called once the program has exited. What it left running is killed if `end` was called, and otherwise stays. */
  close(): void;
}

/** What differs between Windows and the other systems. */
export interface Platform {
  /** Equal for two spellings of one program. */
  identity(program: string): string;
  /** Throws an `UnpassableArguments`, or an error that says why the program cannot start. */
  launch(program: string, args: string[]): Promise<Launch>;
  /** What programs get of the monitor's own environment. */
  inherited(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  treeOf(child: ChildProcess): ProcessTree;
  decodeOutput(bytes: Buffer): string;
}

/** The arguments would not reach the program as they are. They are the same at each attempt, so a retry cannot help. */
export class UnpassableArguments extends Error {}
