import { executionAsyncResource } from "node:async_hooks";
import { setFlagsFromString } from "node:v8";

const keptAlive: object[] = [];

/** Call it before the server is loaded, since loading makes full collections. */
export function tuneHeap(): void {
  // A burst makes V8 allocate passes in the old heap for good, where each keeps its parsed body until a full collection.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // Otherwise every 64 MB of buffers starts a full collection, which took a third of the CPU time with large bodies.
  setFlagsFromString("--external-memory-accounted-in-global-limit");
  // After 8 idle seconds V8 would shrink the young heap and drop compiled code, which slows the next burst.
  setFlagsFromString("--gc-memory-reducer-start-delay-ms=300000");
  // A full collection while no tick is pending makes V8 forget the shape of Node's tick objects, and from then on
  // `process.nextTick`, which every socket uses, takes three times as long. One that stays alive keeps the shape.
  process.nextTick(() => keptAlive.push(executionAsyncResource()));
}
