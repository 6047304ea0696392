import type { appRouter } from "../routers/app-router.ts";

type Api = ReturnType<typeof appRouter.createCaller>;

const TOPIC = "order-events";
/** The one whose endpoint fails, and so the one whose portal is worth a look. */
const FAILING = "valley-toys";
const WEEK_SECONDS = 7 * 86_400;

const RESELLERS = [
  { name: "harbour-books", displayName: "Harbour Books", path: "webhooks", labels: [] },
  { name: "moor-outfitters", displayName: "Moor Outfitters", path: "webhooks", labels: ["order.paid"] },
  { name: FAILING, displayName: "Valley Toys", path: "old-hooks", labels: [] },
];

/** Makes the shop's customers, each with an endpoint on `host`. Gives a link to the portal of one. */
export async function openResellers(api: Api, host: string): Promise<string> {
  for (const { name, displayName, path, labels } of RESELLERS) {
    await api.customers.put({ name, displayName, description: "Sells the shop's goods" });
    const webhook = { url: `https://${host}/${name}/${path}`, retry: { delaysSeconds: [2, 10] } };
    await api.subscriptions.put({ name, topic: TOPIC, customer: name, labels, webhook });
  }
  return (await api.portalAdmin.createLink({ name: FAILING, topic: TOPIC, expiresInSeconds: WEEK_SECONDS })).url;
}

/** One order in ten is the failing one's, so that its failures can be read as they come. */
export async function tellReseller(api: Api, order: { id: number; total: number }, paid: boolean): Promise<void> {
  const customer = order.id % 10 === 0 ? FAILING : RESELLERS[order.id % 2]?.name;
  const messages = ["order.placed", paid ? "order.paid" : "order.declined"].map((label) => ({
    body: JSON.stringify({ type: label, order: order.id, total: order.total }),
    ...{ contentType: "application/json", label, customer, correlationId: `order-${order.id}` },
  }));
  await api.topics.publish({ name: TOPIC, messages });
}
