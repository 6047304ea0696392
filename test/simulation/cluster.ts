import { createTenant } from "../../server/catalog/create-tenant.ts";
import { createToken } from "../../server/identity/tenants/create-token.ts";
import { FULL_ACCESS } from "../../server/identity/tenants/grants.ts";
import type { Server } from "../../server/main.ts";
import { kill } from "../faults.ts";
import { TenantClient } from "../tenant-client.ts";
import { createWorld, type World } from "../world.ts";

/** Two servers that are web and worker, and one that is only web, on one database and one clock. */
export class Cluster {
  readonly world: World;
  readonly #ending: Promise<void>[] = [];
  #tenants = 0;

  private constructor(world: World) {
    this.world = world;
  }

  static async start(): Promise<Cluster> {
    const world = await createWorld();
    await world.addProcess("all");
    await world.addProcess("web");
    return new Cluster(world);
  }

  server(index: number): Server {
    return this.world.servers[index] as Server;
  }

  /** A tenant of its own for one story, as seen through each server. */
  async addTenant(): Promise<{ tenantId: number; clients: TenantClient[] }> {
    const { services, receiver } = this.world;
    const scope = await createTenant(services, `story-${++this.#tenants}`, "test");
    const { token } = await createToken(services, scope, { name: "test", grants: FULL_ACCESS, expiresAt: null });
    const clients = [0, 1, 2].map(
      (at) => new TenantClient(() => `http://127.0.0.1:${this.server(at).port}`, token, receiver),
    );
    return { tenantId: scope.tenantId, clients };
  }

  /** Puts a new worker in this one's place. A stop ends only when the old one's calls have been answered. */
  async replace(index: number, how: "kill" | "stop"): Promise<{ gone: Promise<void> }> {
    const old = this.server(index);
    await this.world.addProcess("all");
    this.world.servers[index] = this.world.servers.pop() as Server;
    const { gone } = how === "kill" ? await kill(old) : { gone: old.stop() };
    this.#ending.push(gone);
    return { gone };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#ending);
    await this.world[Symbol.asyncDispose]();
  }
}
