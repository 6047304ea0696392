import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";
import { CommandLine } from "./command-line.ts";
import { freePort } from "./free-port.ts";
import { TenantClient } from "./tenant-client.ts";
import { createWorld } from "./world.ts";

const HEAP_MIB = 512;

/** A server process with a capped heap. The world beside it only makes tenants and checks what was stored. */
export async function startCappedServer() {
  const [world, folder] = await Promise.all([createWorld({ clock: "real" }), mkdtemp(join(tmpdir(), "signalbox-"))]);
  await world.restart("web");
  const port = await freePort();
  vi.stubEnv("NODE_OPTIONS", `--max-old-space-size=${HEAP_MIB}`)
    .stubEnv("DATABASE_URL", world.databaseUrl)
    .stubEnv("SIGNALBOX_SECRET", world.services.config.secret);
  const server = new CommandLine(world, ["start", "--port", `${port}`, "--data-dir", folder]);
  vi.unstubAllEnvs();
  await server.said("is ready at");
  const withToken = (token: string) => new TenantClient(() => `http://127.0.0.1:${port}`, token, world.receiver);
  return {
    world,
    stranger: withToken(""),
    /** It has the queue `q`. */
    async addTenant(name: string) {
      const tenant = withToken((await world.addTenant(name)).token);
      await tenant.queue("q");
      return tenant;
    },
    async [Symbol.asyncDispose]() {
      await using _world = world;
      await server.stop("SIGKILL");
      await rm(folder, { recursive: true });
    },
  };
}

export type CappedServer = Awaited<ReturnType<typeof startCappedServer>>;
