import cluster from "node:cluster";
import type { ServeTask } from "./serve.ts";
import { shareMetrics } from "./share-metrics.ts";
import { tuneHeap } from "./tune-heap.ts";

// Where each process that the supervisor starts begins. Its settings come by message, since they hold the secret.

export type ToChild =
  | { type: "serve"; number: number; task: ServeTask }
  | { type: "stop" }
  | { type: "giveMetrics"; scrape: number; from: number }
  | { type: "metricsComing"; scrape: number; count: number }
  | { type: "metrics"; scrape: number; from: number; text: string };

export type FromChild =
  | { type: "hello" }
  | { type: "serving" }
  | { type: "failed"; cause: string }
  | { type: "gatherMetrics"; scrape: number }
  | { type: "metrics"; scrape: number; to: number; text: string };

function tell(message: FromChild): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

tuneHeap();
const { serve } = await import("./serve.ts");
const given = Promise.withResolvers<Extract<ToChild, { type: "serve" }>>();
const asked = Promise.withResolvers<undefined>();
// Ctrl-C reaches this process directly, as well as through the supervisor, so a second request to stop is no harsher.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => asked.resolve(undefined));
process.on("message", (message: ToChild) => {
  if (message.type === "serve") given.resolve(message);
  if (message.type === "stop") asked.resolve(undefined);
});
await tell({ type: "hello" });

const order = await Promise.race([given.promise, asked.promise]);
try {
  if (order) {
    shareMetrics(order.number, order.task.config, tell);
    await using _server = await serve(order.task);
    await tell({ type: "serving" });
    await asked.promise;
  }
} catch (error) {
  await tell({ type: "failed", cause: error instanceof Error ? error.message : `${error}` });
  process.exit(1);
}
cluster.worker?.disconnect();
