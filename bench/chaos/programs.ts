import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { startProcess } from "../machine/start-process.ts";
import { COMMAND } from "../pipelines/installation.ts";
import type { Account } from "./account.ts";
import { INITIATION_QUEUE } from "./streams.ts";

/** It notes the number that it is given. For one number in ten, its first run fails instead. */
const SCRIPT = `#!/bin/sh
case $1 in *7) mkdir "$0.failed-$1" 2>/dev/null && exit 3 ;; esac
echo "$1" >> "$0.runs"
`;

/** The program that commands run, and a real monitor to run it. */
export class Programs {
  readonly path: string;
  readonly #folder: string;
  #noted = 0;
  #lastAt = 0;

  constructor(folder: string) {
    this.#folder = folder;
    this.path = join(folder, "note-run");
  }

  async start(resources: AsyncDisposableStack, url: string, token: string, account: Account): Promise<void> {
    await writeFile(this.path, SCRIPT, { mode: 0o755 });
    await writeFile(`${this.path}.runs`, "");
    await startProcess(resources, {
      command: process.execPath,
      args: [COMMAND, "monitor", INITIATION_QUEUE, "--allow", this.path, "--lease", "5", "--grace", "1"],
      env: { SIGNALBOX_URL: url, SIGNALBOX_TOKEN: token },
      folder: this.#folder,
    });
    const timer = setInterval(() => this.#noteRuns(account), 100);
    resources.defer(() => clearInterval(timer));
  }

  async #noteRuns(account: Account): Promise<void> {
    const runs = (await readFile(`${this.path}.runs`, "utf8")).split("\n").slice(0, -1);
    for (; this.#noted < runs.length; this.#noted++) {
      // Runs that are read together keep their order.
      this.#lastAt = Math.max(Date.now(), this.#lastAt + 0.01);
      account.note(Number(runs[this.#noted]), { by: "program", at: this.#lastAt, succeeded: true });
    }
  }
}
