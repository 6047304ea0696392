import { startInstallation } from "./installation.ts";
import type { Mode, Pipeline, Route } from "./pipeline.ts";

export async function startSignalboxPipeline(
  resources: AsyncDisposableStack,
  profileFolder?: string,
): Promise<Pipeline> {
  const installation = await startInstallation(resources, { profileFolder });
  const tenant = await installation.createTenant("bench");
  await tenant.addWebhook();
  const orders = await tenant.addWatchedQueue("orders");
  const routes: Record<Mode, Route> = {
    deliver: orders,
    hold: orders,
    serialized: await tenant.addWatchedQueue("in-order", { trigger: { serialized: true } }),
    readers: tenant.route((await tenant.addQueue("inbox")).queue),
  };
  return {
    versions: [installation.databaseVersion],
    async use(mode: Mode): Promise<Route> {
      await installation.runAs(mode === "hold" ? "web" : "all");
      return routes[mode];
    },
  };
}
