import type { Bench } from "../bench.ts";
import { generate } from "../load/generator.ts";
import { startCpuMeter } from "../measures/cpu-meter.ts";
import type { Pipeline } from "../pipelines/pipeline.ts";
import type { Reading } from "../report/figures.ts";
import { judgeAgainstBest } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

/** Enough that a turn times the drain, and not mostly a new process compiling its code. */
const BACKLOG_PER_SECOND = 25_000;

export async function backlogDrain(bench: Bench): Promise<Result> {
  // Every turn starts a new worker process, so there is nothing to warm up.
  const figures = await bench.compare(
    ["signalbox", "rabbitmq", "bullmq", "pg-boss", "graphile-worker"],
    { share: 1, warmUp: false },
    drain,
  );
  const verdicts = [judgeAgainstBest(figures, "rate", { atLeast: 1 })];
  const backlog = (bench.settings.seconds * BACKLOG_PER_SECOND).toLocaleString("en-GB");
  return { title: `Backlog drain: ${backlog} messages of 1 KB, first webhook to last`, figures, verdicts };
}

async function drain(pipeline: Pipeline, seconds: number): Promise<Reading> {
  const held = await pipeline.use("hold");
  const { ledger } = held;
  const messages = await generate(held, { messages: seconds * BACKLOG_PER_SECOND, batch: true });
  if (ledger.waiting < messages) throw new Error("Messages were delivered while no worker was meant to run.");
  ledger.firstArrivalAt = 0;

  const { processes } = await pipeline.use("deliver");
  // CPU is counted from here, for the messages still to come, to leave out the process's start.
  const cpu = startCpuMeter(processes);
  const remaining = ledger.waiting;
  await ledger.settle();
  return { rate: (messages * 1000) / (ledger.lastArrivalAt - ledger.firstArrivalAt), ...cpu(remaining) };
}
