import type { SettingsHost } from "../../catalog/change-settings.ts";
import { newMessageId } from "../../engine/messages/message.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import type { Cancel } from "../../platform/clock.ts";
import { coalesce } from "../../platform/coalesce.ts";
import { isOutage } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { Acceptances } from "./acceptances.ts";
import { NO_OBJECT, type Refused } from "./refused.ts";
import { Sampler } from "./sampler.ts";
import { saveRefusals } from "./save-refusals.ts";
import { Unsaved } from "./unsaved.ts";

export const SAVE_EVERY_MS = 500;
/** For all tenants together. Whole requests may take half of it. */
const MAX_UNSAVED_BYTES = 64 * 2 ** 20;

export interface RefusalHost extends Platform {
  refusals: RefusalRecorder;
}

/** Swallows an outage of the database: what could not be written is still in memory, and the timer tries again. */
function waitOutOutage(error: unknown): void {
  if (!isOutage(error)) throw error;
}

/** Counts and samples this process's refusals in memory, and writes them twice a second. No request waits for that. */
export class RefusalRecorder {
  readonly #host: SettingsHost;
  readonly #sampler = new Sampler();
  readonly #acceptances: Acceptances;
  readonly #unsaved = new Map<number, Unsaved>();
  /** What met an outage of the database, and is written first once that is over. */
  readonly #heldBack = new Map<number, Unsaved>();
  readonly #saving = new Map<number, Promise<void>>();
  readonly #saveAll: () => Promise<void>;
  #bytes = 0;
  #cancelTimer: Cancel | undefined;

  constructor(host: SettingsHost) {
    this.#host = host;
    this.#acceptances = new Acceptances(host);
    this.#saveAll = coalesce(host, "saving refused requests", () => this.#saveEveryTenant());
  }

  record(refused: Refused, at: number): void {
    const { tenantId, sender, objectId, code, address, queue } = refused;
    const unsaved = this.#unsaved.get(tenantId) ?? new Unsaved();
    this.#unsaved.set(tenantId, unsaved);
    const id = newMessageId(at);
    unsaved.count(refused, id, at);
    this.#acceptances.outdate(tenantId, objectId);
    const group = `${tenantId} ${sender.id} ${objectId} ${code}`;
    const hasRoom = this.#bytes < MAX_UNSAVED_BYTES && unsaved.hasRoom(sender.id, group);
    if (hasRoom && this.#sampler.admits(group, `${address} ${queue?.name}`, at)) {
      const sample = { ...refused, id, at, content: refused.content() };
      this.#bytes += unsaved.keep(sample, group, MAX_UNSAVED_BYTES / 2 - this.#bytes);
    }
    this.#saveSoon();
  }

  /** Acceptances are noted so that the status can say whether a source is still refusing. */
  acceptedBySource({ tenantId, id }: { tenantId: number; id: number }): void {
    this.#acceptances.noteSource(tenantId, id, this.#host.clock.now());
    this.#saveSoon();
  }

  acceptedPut(tenantId: number, { name, manager }: QueueName): void {
    const { catalogs, clock } = this.#host;
    const queue = catalogs.cached(tenantId).find("queue", name, manager);
    this.#acceptances.note(tenantId, queue?.id ?? NO_OBJECT, clock.now());
    this.#saveSoon();
  }

  /** Call it before reading refusals, so that the read includes all that this process has refused. */
  save(tenantId: number): Promise<void> {
    return this.#saveTenant(tenantId)
      .then(() => this.#acceptances.save([tenantId]))
      .catch(waitOutOutage);
  }

  stop(): Promise<void> {
    this.#cancelTimer?.();
    return this.#saveAll();
  }

  #saveSoon(): void {
    if (this.#cancelTimer || this.#host.stopping.aborted) return;
    this.#cancelTimer = this.#host.clock.after(SAVE_EVERY_MS, () => {
      this.#cancelTimer = undefined;
      void this.#saveAll();
    });
  }

  async #saveEveryTenant(): Promise<void> {
    const began = this.#host.clock.now();
    try {
      for (const id of new Set([...this.#heldBack.keys(), ...this.#unsaved.keys()])) await this.#saveTenant(id);
      await this.#acceptances.save(this.#acceptances.tenantIds);
      // An acceptance is kept for further saves, since another process may not yet have written the refusal that it
      // follows.
      this.#acceptances.forgetBefore(began - 2 * SAVE_EVERY_MS);
    } catch (error) {
      waitOutOutage(error);
    } finally {
      if (this.#heldBack.size + this.#unsaved.size + this.#acceptances.tenantIds.length > 0) this.#saveSoon();
    }
  }

  /** One write at a time for each tenant. */
  #saveTenant(tenantId: number): Promise<void> {
    const write = async (): Promise<void> => {
      await this.#write(tenantId, this.#heldBack);
      await this.#write(tenantId, this.#unsaved);
    };
    const saving: Promise<void> = (this.#saving.get(tenantId)?.then(write, write) ?? write()).finally(() => {
      if (this.#saving.get(tenantId) === saving) this.#saving.delete(tenantId);
    });
    this.#saving.set(tenantId, saving);
    return saving;
  }

  async #write(tenantId: number, from: Map<number, Unsaved>): Promise<void> {
    const unsaved = from.get(tenantId);
    if (!unsaved) return;
    from.delete(tenantId);
    try {
      await saveRefusals(this.#host, tenantId, unsaved);
    } catch (error) {
      if (isOutage(error)) {
        this.#heldBack.set(tenantId, unsaved);
        throw error;
      }
      this.#host.log.error({ err: error, tenant: tenantId }, "refused requests could not be saved");
    }
    this.#bytes -= unsaved.bytes;
  }
}
