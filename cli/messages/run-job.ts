import { setTimeout } from "node:timers/promises";
import type { Inputs, Outputs } from "../../client/index.ts";
import { counted } from "../../common/counted.ts";
import { connect } from "../connect.ts";
import { interrupted } from "../interrupted.ts";
import { printJson, printText, tell } from "../output/print.ts";
import { Progress } from "../output/progress.ts";
import { previewLines } from "../scripts/format-preview.ts";

type Job = Outputs["recovery"]["job"];
export type JobOptions = Omit<Inputs["recovery"]["replay"], "name"> & { detach?: boolean; json?: boolean };

const POLL_MS = 250;

function describe({ id, status, done, total, exact, skipped, note }: Job): string {
  const counts = `${done} of ${exact ? "" : "at least "}${total}${skipped > 0 ? `, ${skipped} skipped` : ""}`;
  return `${id} ${status}: ${counts}.${note ? ` ${note}` : ""}`;
}

/** Starts a job on the server and follows it. An interruption cancels it. */
export async function runJob(kind: Job["kind"], name: string, { detach, json, ...input }: JobOptions): Promise<void> {
  const { recovery } = connect().api;
  const signal = interrupted();
  const started = await recovery[kind === "redrive" ? "redriveQueue" : kind].mutate({ name, ...input });
  let { job } = started;
  if (!job) {
    const count = `${started.exact ? "" : "at least "}${counted(started.count, "message")}`;
    const lines = [`It would ${kind} ${count}.`, ...previewLines(kind, started.preview)];
    return json ? printJson(started) : printText(lines.join("\n"));
  }
  const progress = new Progress();
  const { id } = job;
  if (!detach && job.status === "running") tell(`Started ${id}. Ctrl-C cancels it.`);
  while (!detach && job.status === "running") {
    progress.show(describe(job));
    await setTimeout(POLL_MS);
    job = signal.aborted ? await recovery.cancel.mutate({ id }) : await recovery.job.query({ id });
  }
  progress.clear();
  await (json ? printJson({ ...started, job }) : printText(describe(job)));
  if (job.status === "cancelled" || job.skipped > 0) process.exitCode = 1;
}
