import type { Bench, Measure } from "../bench.ts";
import { until } from "../features/user.ts";
import { generate } from "../load/generator.ts";
import { measureLiveLatency } from "../measures/latency.ts";
import { WEBHOOK } from "../pipelines/tenant.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

/** The backlog is of small orders, which no rule matches, or which one sends to a paused endpoint. */
export async function editOnBacklog(bench: Bench, kind: "unmatched" | "parked"): Promise<Result> {
  const tenant = await bench.freshTenant("signalbox");
  const { url } = await tenant.addWebhook();
  const rules = [WEBHOOK];
  if (kind === "parked") {
    await tenant.call("PUT", "endpoints/paused", { url, paused: true });
    const action = { type: "webhook", endpoint: "paused" };
    await tenant.call("PUT", "rules/small", { conditions: ["json.total < 10"], action });
    rules.push("small");
  }
  const route = await tenant.addWatchedQueue("orders", { trigger: { rules } });
  const small = { messages: bench.sized(300_000), batch: true, bytes: 100, total: 1 };
  const backlog = await generate({ ...route, ledger: undefined }, small);
  const counted = async (): Promise<unknown> =>
    (await tenant.call<Record<string, number>>("GET", "queues/orders"))[kind];
  await until(`${backlog} ${kind} messages`, async () => (await counted()) === backlog);

  let edits = 0;
  const afterEdit = (change: () => object): Measure => {
    return (seconds) => measureLiveLatency(route, seconds, tenant.call("PATCH", `rules/${WEBHOOK}`, change()));
  };
  const edited = {
    "after a new description": afterEdit(() => ({ description: `Edit ${++edits}` })),
    "after a new condition": afterEdit(() => ({ conditions: [`json.total > ${100 + ++edits / 1000}`] })),
  };
  // One after another and not in turns, since the work that an edit causes outlasts its turn.
  const figures = await bench.inTurns({ share: 0.6 }, { before: (seconds) => measureLiveLatency(route, seconds) });
  for (const [name, measure] of Object.entries(edited))
    Object.assign(figures, await bench.inTurns({ share: 0.8, warmUp: false }, { [name]: measure }));
  await until("the backlog alone to be left", async () => (await tenant.depth("orders")) === backlog);

  return {
    title: `Live traffic on a queue of ${backlog.toLocaleString("en-GB")} ${kind} messages, when its rule is edited`,
    figures,
    verdicts: Object.keys(edited).flatMap((name) => judgeRatios(figures, name, "p99", { before: { atMost: 10 } })),
  };
}
