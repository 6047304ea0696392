import type { Socket } from "node:net";
import type { Bench } from "../bench.ts";
import { generate } from "../load/generator.ts";
import { portsOf } from "../machine/process-usage.ts";
import { judge } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const QUEUE_HEADER = /\r\nsignalbox-queue: *(\S+)/i;

/** A queue counts for the worker that made its latest call, which the receiver tells by the caller's port. */
export async function secondWorker(bench: Bench): Promise<Result> {
  const [count, seconds] = [bench.sized(100), Math.ceil(bench.settings.seconds * 6)];
  const tenant = await bench.freshTenant("signalbox", { role: "web" });
  const first = await tenant.installation.addWorker();
  const receiver = await tenant.addWebhook();
  const route = await tenant.addWatchedQueues(count);
  const callers = new Map<string | undefined, Socket>();
  receiver.onCall = (head, socket) => callers.set(QUEUE_HEADER.exec(head)?.[1], socket);
  const servedBy = (pid: number): number => {
    const ports = portsOf(pid);
    return ports ? [...callers.values()].filter(({ remotePort }) => ports.has(remotePort ?? 0)).length : NaN;
  };

  // The queues stay busy throughout, since a lane that ends for lack of work begins again wherever it happens to.
  await generate(route, { messages: count * 20 });
  let second: number | undefined;
  const starting = tenant.installation.addWorker().then((pid) => (second = pid));
  while (second === undefined) await Promise.all([generate(route, { seconds: 0.2 }), Promise.race([starting, 0])]);
  await generate(route, { seconds });
  const [old, added] = [servedBy(first), servedBy(second)];
  await route.ledger.settle();

  return {
    title: `${count} busy queues, ${seconds} s after a second worker has started`,
    figures: { "the first worker": [{ queues: old }], "the second worker": [{ queues: added }] },
    verdicts: [judge("The second worker's share of the queues", added / count, { atLeast: 0.4 })],
  };
}
