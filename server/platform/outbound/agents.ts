import type { SecureContext } from "node:tls";
import { Agent } from "undici";
import { guardedConnector } from "./guarded-connector.ts";
import type { WayOut } from "./open-connection.ts";

/** As much as browsers take. With long cookies and policies, a valid answer can pass Node's 16 KiB. */
const MAX_HEADER_BYTES = 256 * 1024;

/**
 * The pools of connections behind one guard. Each TLS context, with its client certificate or authority, has its own
 * pool and resumable sessions, so only a caller with that very context can use a connection that it authenticated.
 */
export class Agents {
  readonly #create: (context?: SecureContext) => Agent;
  readonly #shared: Agent;
  readonly #byContext = new WeakMap<SecureContext, Agent>();
  /** An agent lives for as long as its context or one of its sockets does. */
  readonly #living = new Set<WeakRef<Agent>>();
  readonly #collected = new FinalizationRegistry<WeakRef<Agent>>((ref) => this.#living.delete(ref));

  constructor(way: WayOut) {
    this.#create = (context) =>
      new Agent({
        connect: guardedConnector(way, context),
        allowH2: false,
        maxHeaderSize: MAX_HEADER_BYTES,
        headersTimeout: 0,
        bodyTimeout: 0,
      });
    this.#shared = this.#create();
  }

  of(context: SecureContext | undefined): Agent {
    if (!context) return this.#shared;
    let agent = this.#byContext.get(context);
    if (!agent) {
      agent = this.#create(context);
      const ref = new WeakRef(agent);
      this.#byContext.set(context, agent);
      this.#living.add(ref);
      this.#collected.register(agent, ref);
    }
    return agent;
  }

  async destroy(): Promise<void> {
    await Promise.all([this.#shared.destroy(), ...this.#living.values().map((ref) => ref.deref()?.destroy())]);
  }
}
