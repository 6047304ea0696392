import { SPREAD_SLOT, spreadName, type Target } from "../load/generator.ts";
import { Ledger } from "../load/ledger.ts";
import { type Behaviour, type Receiver, startReceiver } from "../load/receiver.ts";
import type { Installation } from "./installation.ts";
import type { Route } from "./pipeline.ts";

/** The name of the endpoint, and of the rule that calls it, that `addWebhook` makes. */
export const WEBHOOK = "shop";
export const CONDITION = "json.total > 100";

/** A tenant of a running installation, with the few REST calls that scenarios set themselves up with. */
export class Tenant {
  readonly installation: Installation;
  readonly token: string;
  readonly #resources: AsyncDisposableStack;
  #ledger = new Ledger();

  constructor(resources: AsyncDisposableStack, installation: Installation, token: string) {
    this.#resources = resources;
    this.installation = installation;
    this.token = token;
  }

  async call<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    const response = await fetch(`${this.installation.url}/v1/${path}`, {
      method,
      headers: { authorization: `Bearer ${this.token}`, ...(body && { "content-type": "application/json" }) },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${method} /v1/${path} answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as Answer;
  }

  /** Makes an endpoint, by default for a receiver of this tenant's own, and a rule that sends it large orders. */
  async addWebhook({ url, ...behaviour }: Behaviour & { url?: string } = {}): Promise<Receiver> {
    const receiver = await startReceiver(this.#resources, behaviour);
    const endpoint = await this.call<{ secret: string }>("PUT", `endpoints/${WEBHOOK}`, { url: url ?? receiver.url });
    receiver.secret = endpoint.secret;
    this.#ledger = receiver.ledger;
    await this.addRule(WEBHOOK, CONDITION);
    return receiver;
  }

  async addRule(name: string, condition: string, action: object = {}): Promise<void> {
    await this.call("PUT", `rules/${name}`, {
      conditions: [condition],
      action: { type: "webhook", endpoint: WEBHOOK, ...action },
    });
  }

  /** A queue with no trigger. */
  async addQueue(queue: string, settings: object = {}): Promise<Target> {
    await this.call("PUT", `queues/${queue}`, settings);
    return { port: this.installation.port, token: this.token, queue };
  }

  async addWatchedQueue(queue: string, settings: { queue?: object; trigger?: object } = {}): Promise<Route> {
    await this.addQueue(queue, settings.queue);
    await this.call("PUT", `triggers/on-${queue}`, { queue, rules: [WEBHOOK], ...settings.trigger });
    return this.route(queue);
  }

  /** Returns one route that goes round all the queues. */
  async addWatchedQueues(count: number): Promise<Route> {
    const pattern = `orders-${SPREAD_SLOT}`;
    const names = Array.from({ length: count }, (_, index) => spreadName(pattern, index));
    const queues = names.map((name) => ({ name }));
    const triggers = names.map((queue) => ({ name: `on-${queue}`, queue, rules: [WEBHOOK] }));
    // JSON is YAML too.
    await this.call("POST", "configuration/apply", { file: JSON.stringify({ version: 1, queues, triggers }) });
    return { ...this.route(pattern), spread: count };
  }

  route(queue: string): Route {
    const { port, processes } = this.installation;
    return { port, token: this.token, queue, ledger: this.#ledger, processes };
  }

  async depth(queue: string, manager = "main"): Promise<number> {
    return (await this.call<{ depth: number }>("GET", `queues/${queue}?manager=${manager}`)).depth;
  }

  /** Accounts for messages that are meant to stay in their queue. */
  async expectDepth(queue: string, expected: number, manager?: string): Promise<void> {
    const depth = await this.depth(queue, manager);
    if (depth !== expected) throw new Error(`${expected} messages were put on ${queue}, but it holds ${depth}.`);
  }
}
