import { Catalog } from "../../catalog/catalog.ts";
import type { Endpoint } from "../../catalog/webhook-of.ts";
import { Refusal } from "../../platform/errors.ts";
import { AttemptLog } from "./attempt-log.ts";
import { Breakers } from "./breakers.ts";
import type { CallHost } from "./call-endpoint.ts";
import { Gate, type GateServices } from "./gate.ts";
import type { Outcome, WebhookCall } from "./outcome.ts";
import { SharedSlots } from "./shared-slots.ts";
import { TenantSlots } from "./tenant-slots.ts";

type RoomListener = (tenantId: number, endpointId: number) => void;

/** Delivers this process's webhooks, within each endpoint's limits and each tenant's share. */
export class Dispatcher {
  readonly attempts: AttemptLog;
  readonly #services: GateServices;
  readonly #gates = new Map<number, Gate>();
  readonly #tenants = new Map<number, { slots: TenantSlots; gates: Set<Gate> }>();
  readonly #processSlots = new SharedSlots();
  readonly #roomListeners: RoomListener[] = [];
  #announcing = false;

  constructor(host: CallHost) {
    const announce = (endpointId: number): void => {
      this.#announcing = true;
      host.notices.publish("endpoint", [endpointId]);
      this.#announcing = false;
    };
    this.attempts = new AttemptLog(host);
    this.#services = {
      host,
      announce,
      attempts: this.attempts,
      breakers: new Breakers(host, { announce, changed: (endpointId) => this.#gates.get(endpointId)?.review() }),
      drop: (gate) => this.#drop(gate),
      offerRoom: (tenantId, endpointId) => {
        for (const listener of this.#roomListeners) listener(tenantId, endpointId);
      },
    };
  }

  /** The caller counts each send as activity. A "waiting" outcome asks it to park the delivery. */
  send(call: WebhookCall): Promise<Outcome> {
    return Promise.resolve(this.#gateOf(call.endpoint).send(call));
  }

  /** False while the endpoint is paused, or its breaker is open. */
  takesCalls(endpoint: Endpoint): boolean {
    return !endpoint.settings.paused && !this.#services.breakers.find(endpoint);
  }

  /** How many parked deliveries to release now. Room is kept for them for a second. */
  reserve(endpoint: Endpoint): number {
    return this.#gateOf(endpoint).reserve();
  }

  /** Whether the tenant has over half of the calls in flight that it may have in this process. */
  isBusy(tenantId: number): boolean {
    return this.#tenants.get(tenantId)?.slots.halfFull ?? false;
  }

  /**
   * The listener is called when an endpoint has room, so that it can call `reserve` without waiting for the next sweep.
   */
  onRoom(listener: RoomListener): void {
    this.#roomListeners.push(listener);
  }

  async start(): Promise<void> {
    const { host, breakers } = this.#services;
    host.stopping.addEventListener("abort", () => void this.#stopGates(), { once: true });
    host.notices.on("settings", (tenantIds) => {
      for (const id of tenantIds) if (this.#tenants.has(id)) void host.activity.track(this.#review(id));
    });
    host.notices.on("endpoint", (endpointIds) => {
      if (this.#announcing) return;
      breakers.reload(endpointIds);
      for (const id of endpointIds) this.#gates.get(id)?.limits.reconsider();
    });
    await breakers.load();
  }

  async stop(): Promise<void> {
    await this.#stopGates();
    await Promise.all(this.#tenants.values().map(({ slots }) => slots.stop()));
    await this.attempts.save();
  }

  async #stopGates(): Promise<void> {
    await Promise.all(this.#gates.values().map((gate) => gate.stop()));
  }

  async #review(tenantId: number): Promise<void> {
    // If the settings cannot be read now, the gates see the change once the lanes' next commit has loaded it.
    const catalog = await this.#services.host.catalogs.fresh(tenantId).catch((error: unknown) => error);
    const tenant = this.#tenants.get(tenantId);
    if (!tenant) return;
    // A refusal says that the tenant has been deleted.
    const isGone = ({ endpoint }: Gate): boolean =>
      catalog instanceof Catalog ? !catalog.endpoint(endpoint.id) : catalog instanceof Refusal;
    const gone = [...tenant.gates].filter(isGone);
    for (const gate of gone) this.#drop(gate);
    if (tenant.gates.size === 0 && (gone.length > 0 || catalog instanceof Refusal)) this.#tenants.delete(tenantId);
    for (const gate of tenant.gates) gate.pump();
    await Promise.all(gone.map((gate) => gate.stop()));
  }

  #drop(gate: Gate): void {
    const { id, tenantId } = gate.endpoint;
    if (this.#tenants.get(tenantId)?.gates.delete(gate)) this.#gates.delete(id);
  }

  #gateOf(endpoint: Endpoint): Gate {
    let gate = this.#gates.get(endpoint.id);
    if (!gate) {
      const tenant = this.#tenants.get(endpoint.tenantId) ?? {
        slots: new TenantSlots(this.#services.host, endpoint.tenantId),
        gates: new Set<Gate>(),
      };
      gate = new Gate(this.#services, endpoint, { tenant: tenant.slots, process: this.#processSlots });
      tenant.gates.add(gate);
      this.#tenants.set(endpoint.tenantId, tenant);
      this.#gates.set(endpoint.id, gate);
    }
    return gate;
  }
}
