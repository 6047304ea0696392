import { createHmac, randomInt } from "node:crypto";
import { MAIN_MANAGER } from "../../catalog/names.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { demoHost } from "../../platform/outbound/demo-site.ts";
import { randomId } from "../../platform/secrets.ts";
import type { Services } from "../api/services.ts";
import { appRouter } from "../routers/app-router.ts";
import { acceptRequest } from "../sources/accept-request.ts";
import { DEMO_SETTINGS } from "./demo-settings.ts";
import { openResellers, tellReseller } from "./resellers.ts";

const PRODUCTS = ["signal-lamp", "brass-whistle", "pocket-watch", "route-atlas", "enamel-mug"];
const FIRST_ORDER = 1000;
const TRACE_EVERY = 5;

/** Plays the programs round the demo's queues: the checkout, the payment provider and the billing run. */
export class Shop {
  readonly #services: Services;
  readonly #scope: Scope;
  readonly #sourceKey: Buffer;
  readonly #api: ReturnType<typeof appRouter.createCaller>;
  #nextOrder = FIRST_ORDER;
  /** Null at first, so that a run which a stop cut short is made up. */
  #lastBillingCall: number | undefined | null = null;

  constructor(services: Services, scope: Scope, sourceKey: Buffer) {
    this.#services = services;
    this.#scope = scope;
    this.#sourceKey = sourceKey;
    this.#api = appRouter.createCaller({
      services,
      authenticate: async () => scope,
      person: () => Promise.reject(scope.refusal("own")),
      address: () => "127.0.0.1",
      gone: () => services.stopping,
    });
  }

  /** Gives a link to the portal of one of its customers. */
  async open(): Promise<string> {
    const env = { SOURCE_SECRET: `whsec_${this.#sourceKey.toString("base64")}` };
    await this.#api.configuration.import({ file: DEMO_SETTINGS, env });
    const { totals } = await this.#api.queues.get({ name: "orders" });
    this.#nextOrder += totals.arrived;
    return openResellers(this.#api, demoHost(this.#services.config.keyring.first));
  }

  /** Two orders in 200 are faulty. Gives the message's id. */
  async takeOrder(trace = this.#nextOrder % TRACE_EVERY === 0): Promise<string> {
    const id = this.#nextOrder++;
    const order = {
      id,
      total: randomInt(500, 50_000) / 100,
      express: id % 3 === 0,
      items: id % 200 === 7 ? [] : [{ sku: PRODUCTS[id % PRODUCTS.length], quantity: randomInt(1, 4) }],
      address: { country: "GB", postcode: id % 200 === 13 ? undefined : `YO${randomInt(1, 33)} 4AB` },
    };
    const message = {
      body: JSON.stringify(order),
      contentType: "application/json",
      label: `Order ${id}`,
      correlationId: `order-${id}`,
      trace,
    };
    const { ids } = await this.#api.queues.send({ name: "orders", messages: [message] });
    const paid = id % 12 !== 0;
    await this.#pay(id, order.total, paid);
    await tellReseller(this.#api, order, paid);
    return ids[0] as string;
  }

  async #pay(order: number, amount: number, paid: boolean): Promise<void> {
    const { catalogs, clock } = this.#services;
    const catalog = await catalogs.fresh(this.#scope.tenantId);
    const source = catalog.get("source", { name: "card-payments", manager: MAIN_MANAGER });
    const body = JSON.stringify({ type: paid ? "payment.captured" : "payment.declined", order, amount });
    const [id, timestamp] = [randomId("evt"), String(Math.floor(clock.now() / 1000))];
    const signature = createHmac("sha256", this.#sourceKey).update(`${id}.${timestamp}.${body}`).digest("base64");
    const headers = {
      "content-type": "application/json",
      "webhook-id": id,
      "webhook-timestamp": timestamp,
      "webhook-signature": `v1,${signature}`,
    };
    await acceptRequest(this.#services, source, { headers, query: "", body: Buffer.from(body) });
  }

  /** Once depth triggering has called the billing endpoint, reads the invoices, and the reports with them. */
  async billIfCalled(): Promise<void> {
    const [latest] = (await this.#api.inbox.requests({ name: "billing" })).requests;
    if (latest?.number === this.#lastBillingCall) return;
    this.#lastBillingCall = latest?.number;
    for (const name of ["invoices", "reports"]) {
      const { messages } = await this.#api.readers.receive({ name, max: 1000 });
      if (messages.length > 0) await this.#api.readers.ack({ name, receipts: messages.map((it) => it.receipt) });
    }
  }
}
