import { execFile } from "node:child_process";
import { once } from "node:events";
import { watch } from "node:fs";
import { stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Bench } from "../bench.ts";
import { buildRequest, openConnection } from "../load/generator.ts";
import { startProcess } from "../machine/start-process.ts";
import { temporaryFolder } from "../machine/temporary-folder.ts";
import { sampleLatency } from "../measures/latency.ts";
import { COMMAND } from "../pipelines/installation.ts";
import { median } from "../report/figures.ts";
import { judge } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const PATIENCE_MS = 30_000;

export async function programStart(bench: Bench): Promise<Result> {
  // The program's first act is to add one byte to a file, which is watched.
  const folder = await temporaryFolder(bench.resources);
  const program = join(folder, "mark");
  const marks = `${program}.starts`;
  await writeFile(program, '#!/bin/sh\necho >> "$0.starts"\n', { mode: 0o755 });
  await writeFile(marks, "");
  const watcher = bench.resources.adopt(watch(marks), (each) => each.close());

  const tenant = await bench.freshTenant("signalbox");
  await tenant.addQueue("init");
  await tenant.call("PUT", "processes/mark", { program, args: [] });
  const triggering = { type: "every", process: "mark", initiationQueue: "init" };
  const target = await tenant.addQueue("jobs", { triggering });
  await startProcess(bench.resources, {
    command: process.execPath,
    args: [COMMAND, "monitor", "init", "--allow", program],
    env: { SIGNALBOX_URL: tenant.installation.url, SIGNALBOX_TOKEN: tenant.token },
    folder,
  });
  using connection = await openConnection(target, buildRequest(target, {}));

  let asked = 0;
  const timeStart = async (cause: () => Promise<unknown>): Promise<number> => {
    const start = performance.now();
    const marked = once(watcher, "change", { signal: AbortSignal.timeout(PATIENCE_MS) }).then(() => performance.now());
    const [markedAt] = await Promise.all([marked, cause()]);
    const { size: starts } = await stat(marks);
    if (starts !== ++asked) throw new Error(`The program was asked for ${asked} times, but started ${starts} times.`);
    return markedAt - start;
  };
  const figures = await bench.inTurns(
    { share: 0.2 },
    {
      directly: (seconds) => sampleLatency(seconds, () => timeStart(() => promisify(execFile)(program))),
      "by a put": (seconds) => sampleLatency(seconds, () => timeStart(connection.put)),
    },
  );
  const added = median(figures, "by a put", "p50") - median(figures, "directly", "p50");
  const verdicts = [judge("p50, ms: by a put − directly", added, { atMost: 50 })];
  return { title: "Starting a program through triggering and a monitor", figures, verdicts };
}
