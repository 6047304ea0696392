import type { Bench } from "../bench.ts";
import { measurePutToWebhook } from "../measures/rates.ts";
import type { Route } from "../pipelines/pipeline.ts";
import type { Tenant } from "../pipelines/tenant.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

/** Put to webhook in a harder case and in the plain one. Each has its own database, so neither slows the other. */
export async function againstPlain(
  bench: Bench,
  name: string,
  prepare: (tenant: Tenant) => Promise<Route>,
  atLeast = 0.7,
): Promise<Result> {
  const tenant = await bench.freshTenant("harder");
  await tenant.addWebhook();
  const harder = await prepare(tenant);
  const plainTenant = await bench.freshTenant("plain");
  await plainTenant.addWebhook();
  const plain = await plainTenant.addWatchedQueue("orders");

  const figures = await bench.inTurns(
    { share: 0.5 },
    {
      plain: (seconds) => measurePutToWebhook(plain, { seconds }),
      [name]: (seconds) => measurePutToWebhook(harder, { seconds }),
    },
  );
  const verdicts = judgeRatios(figures, name, "rate", { plain: { atLeast } });
  return { title: `Put to webhook: ${name}`, figures, verdicts };
}
