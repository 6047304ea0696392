import { cpuMicroseconds } from "../machine/process-usage.ts";
import type { Processes } from "../pipelines/pipeline.ts";
import type { Reading } from "../report/figures.ts";

/** Returns a function that gives the CPU time used since this call, for each of `messages`. */
export function startCpuMeter({ front, store }: Processes): (messages: number) => Required<CpuReading> {
  const before = { front: cpuMicroseconds(front), store: cpuMicroseconds(store), load: process.cpuUsage() };
  return (messages: number): Required<CpuReading> => {
    const { user, system } = process.cpuUsage(before.load);
    return {
      frontCpu: (cpuMicroseconds(front) - before.front) / messages,
      storeCpu: (cpuMicroseconds(store) - before.store) / messages,
      loadCpu: (user + system) / messages,
    };
  };
}

type CpuReading = Pick<Reading, "frontCpu" | "storeCpu" | "loadCpu">;
