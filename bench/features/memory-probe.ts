import { createServer } from "node:net";
import { GCProfiler, getHeapStatistics } from "node:v8";
import { isMainThread } from "node:worker_threads";

// Loaded into the server. Resident memory would not do: it hides a feature's needs in what earlier ones left behind.

let profiler = new GCProfiler();
let floor = 0;

function inUse(): number {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

/** Bytes since the last call, garbage included. Memory peaks just before a collection. */
function peakGrowth(): number {
  const peaks = profiler
    .stop()
    .statistics.map(({ beforeGC: { heapStatistics: it } }) => it.usedHeapSize + it.externalMemory);
  const growth = Math.max(inUse(), ...peaks) - floor;
  // The second waits for the buffers that the first set free.
  gc?.();
  gc?.();
  floor = inUse();
  profiler = new GCProfiler();
  profiler.start();
  return growth;
}

if (isMainThread && process.argv.includes("start")) {
  profiler.start();
  createServer((socket) => socket.end(String(peakGrowth())))
    .listen(process.env.MEMORY_PROBE)
    .unref();
}
