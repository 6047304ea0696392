import { CUSTOMER, type Endpoints, startEndpoints } from "../load/endpoints.ts";
import { BATCH_SIZE, spreadName } from "../load/generator.ts";
import { startInstallation } from "./installation.ts";
import { BATCH_WAIT_MS } from "./peers/peer.ts";
import type { Mode, Pipeline, Route } from "./pipeline.ts";
import { CONDITION, type Tenant } from "./tenant.ts";

const SAVED_AT_ONCE = 500;

/** A topic with a subscription for each endpoint. On the internet, each is a customer's. */
async function addTopic(tenant: Tenant, topic: Mode, { urls, secret }: Endpoints): Promise<void> {
  await tenant.call("PUT", `topics/${topic}`, {});
  const subscriptions = urls.map((url, index) => ({
    ...{ name: `${topic}-${index}`, topic, webhook: { url, secret: `whsec_${secret}` } },
    customer: topic === "internet" ? spreadName(CUSTOMER, index) : undefined,
  }));
  for (let from = 0; from < urls.length; from += SAVED_AT_ONCE) {
    const part = subscriptions.slice(from, from + SAVED_AT_ONCE);
    const customers = part.flatMap(({ customer }) => (customer ? { name: customer } : []));
    if (customers.length > 0) await tenant.call("POST", "customers", { customers });
    await tenant.call("POST", "subscriptions", { subscriptions: part });
  }
}

/** A queue with a trigger and a rule for each endpoint. */
async function addTriggers(tenant: Tenant, queue: Mode, { urls, secret }: Endpoints): Promise<void> {
  await tenant.addQueue(queue);
  const batch = queue === "batched" ? { max: BATCH_SIZE, waitSeconds: BATCH_WAIT_MS / 1000 } : undefined;
  for (const [index, url] of urls.entries()) {
    const name = `${queue}-${index}`;
    await tenant.call("PUT", `endpoints/${name}`, { url, secret: `whsec_${secret}` });
    await tenant.addRule(name, CONDITION, { endpoint: name, batch });
    await tenant.call("PUT", `triggers/${name}`, { queue, rules: [name], serialized: queue === "serialized" });
  }
}

export async function startSignalboxPipeline(
  resources: AsyncDisposableStack,
  profileFolder?: string,
): Promise<Pipeline> {
  const installation = await startInstallation(resources, { profileFolder });
  const tenant = await installation.createTenant("bench");
  const routes = new Map<Mode, Route>();

  /** Each mode has a queue or topic that is named after it. */
  async function setUp(mode: Mode): Promise<Route> {
    const endpoints = await startEndpoints(resources, mode);
    if (mode === "readers") await tenant.addQueue(mode);
    else if (mode === "copies" || mode === "internet") await addTopic(tenant, mode, endpoints);
    else await addTriggers(tenant, mode, endpoints);
    return { ...tenant.route(mode), ...endpoints.addressing };
  }

  return {
    versions: [installation.databaseVersion],
    async use(mode: Mode): Promise<Route> {
      await installation.runAs(mode === "hold" ? "web" : "all");
      const key = mode === "hold" ? "deliver" : mode;
      const route = routes.get(key) ?? (await setUp(key));
      routes.set(key, route);
      return route;
    },
  };
}
