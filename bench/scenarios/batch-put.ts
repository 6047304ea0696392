import type { Bench } from "../bench.ts";
import { measurePuts } from "../measures/rates.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

export async function batchPut(bench: Bench): Promise<Result> {
  const tenant = await bench.freshTenant("signalbox");
  const figures = await bench.inTurns(
    { share: 0.3 },
    {
      "single puts": (seconds) => measurePuts(tenant, { seconds }),
      "batches of 100": (seconds) => measurePuts(tenant, { seconds, batch: true }),
    },
  );
  const verdicts = judgeRatios(figures, "batches of 100", "rate", { "single puts": { atLeast: 4 } });
  return { title: "Batch put: 1 KB, on 8 connections against single puts on 64", figures, verdicts };
}
