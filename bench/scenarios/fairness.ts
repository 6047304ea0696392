import type { Bench } from "../bench.ts";
import { generate, spreadName } from "../load/generator.ts";
import { listen } from "../machine/listen.ts";
import { measureWebhookLatency } from "../measures/latency.ts";
import { WEBHOOK } from "../pipelines/tenant.ts";
import type { Reading } from "../report/figures.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const TURNS = { share: 0.4 };

export async function fairness(bench: Bench): Promise<Result> {
  const [backlog, stuckQueues] = [bench.sized(1_000_000), bench.sized(1000)];
  const quiet = await bench.freshTenant("signalbox");
  await quiet.addWebhook();
  const quietRoute = await quiet.addWatchedQueue("orders");
  const alone = await bench.inTurns(TURNS, { alone: (seconds) => measureWebhookLatency(quietRoute, seconds) });

  const busy = await quiet.installation.createTenant("busy");
  await busy.addWebhook();
  const busyRoute = await busy.addWatchedQueue("orders");
  await busy.call("PATCH", `endpoints/${WEBHOOK}`, { paused: true });
  await generate(busyRoute, { messages: backlog, batch: true, bytes: 100 });

  const stuck = await quiet.installation.createTenant("stuck");
  const silentPort = await listen(bench.resources, (socket) => socket.resume());
  await stuck.addWebhook({ url: `http://127.0.0.1:${silentPort}/` });
  const stuckRoute = await stuck.addWatchedQueues(stuckQueues);
  await generate(stuckRoute, { messages: stuckQueues });

  await busy.call("PATCH", `endpoints/${WEBHOOK}`, { paused: false });
  const measureInCrowd = async (seconds: number): Promise<Reading> => ({
    ...(await measureWebhookLatency(quietRoute, seconds)),
    backlog: busyRoute.ledger.waiting,
  });
  const figures = { ...alone, ...(await bench.inTurns(TURNS, { "in a crowd": measureInCrowd })) };

  await busyRoute.ledger.settle();
  for (let index = 0; index < stuckQueues; index++) await stuck.expectDepth(spreadName(stuckRoute.queue, index), 1);
  const crowd = `one tenant drains ${backlog.toLocaleString("en-GB")} messages of 100 B and another has ${stuckQueues.toLocaleString("en-GB")} queues whose endpoint hangs`;
  return {
    title: `Fairness: put to webhook while ${crowd}`,
    figures,
    verdicts: judgeRatios(figures, "in a crowd", "p99", { alone: { atMost: 10 } }),
  };
}
