import { arch, availableParallelism, cpus, release, totalmem, type } from "node:os";

export function describeMachine(): Record<string, string> {
  return {
    Processor: `${availableParallelism()} cores of ${cpus()[0]?.model}, shared by the pipeline, generator and receiver`,
    Memory: `${Math.round(totalmem() / 2 ** 30)} GiB`,
    System: `${type()} ${release()} ${arch()}`,
    "Node.js": process.versions.node,
  };
}
