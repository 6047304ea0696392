import type { inferRouterInputs } from "@trpc/server";
import type { AppRouter } from "../server/interfaces/routers/app-router.ts";
import type { TenantClient } from "./tenant-client.ts";

type Queue = inferRouterInputs<AppRouter>["queues"]["put"];

/** Makes the process `work`, the initiation queue `init`, and the queue `jobs` that names them. */
export async function triggeredQueue(
  tenant: TenantClient,
  triggering: Queue["triggering"] = {},
  settings: Partial<Queue> = {},
): Promise<void> {
  await tenant.api.processes.put.mutate({ name: "work", program: "worker" });
  await tenant.queue("init");
  await tenant.queue("jobs", { triggering: { process: "work", initiationQueue: "init", ...triggering }, ...settings });
}

/** Keeps `init` open, however far the clock moves, by holding a lease on it. Gives the way to close it. */
export async function openInitiationQueue(tenant: TenantClient): Promise<() => Promise<void>> {
  await tenant.put("init", { body: "held", priority: 9 });
  const held = await tenant.receive("init", { max: 1, leaseSeconds: 43_200 });
  return () => tenant.ack("init", ...held);
}

/** Takes the trigger messages that have come since the last call, and gives how many there were. */
export async function fired(tenant: TenantClient): Promise<number> {
  return (await tenant.drain("init")).length;
}
