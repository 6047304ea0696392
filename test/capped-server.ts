import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";
import { CommandLine } from "./command-line.ts";
import { freePort } from "./free-port.ts";
import { TenantClient } from "./tenant-client.ts";
import { createWorld } from "./world.ts";

const HEAP_MIB = 512;
const METRICS_TOKEN = "a token that only tests use";

/** A server process with a capped heap. The world beside it only makes tenants and checks what was stored. */
export async function startCappedServer() {
  const [world, folder] = await Promise.all([createWorld({ clock: "real" }), mkdtemp(join(tmpdir(), "signalbox-"))]);
  await world.restart("web");
  const port = await freePort();
  vi.stubEnv("NODE_OPTIONS", `--max-old-space-size=${HEAP_MIB}`)
    .stubEnv("SIGNALBOX_ALLOW_NETWORKS", "127.0.0.0/8")
    .stubEnv("SIGNALBOX_METRICS_TOKEN", METRICS_TOKEN)
    .stubEnv("DATABASE_URL", world.databaseUrl)
    .stubEnv("SIGNALBOX_SECRET", world.services.config.keyring.current);
  const server = new CommandLine(world, ["start", "--port", `${port}`, "--data-dir", folder]);
  vi.unstubAllEnvs();
  await server.said("is ready at");
  const withToken = (token: string) => new TenantClient(() => `http://127.0.0.1:${port}`, token, world.receiver);
  return {
    world,
    /** All the memory that the process holds now. The heap's cap does not cover buffers. */
    async residentBytes(): Promise<number> {
      const { body } = await withToken(METRICS_TOKEN).rest("GET", "/metrics");
      return Number(/^process_resident_memory_bytes (\d+)/m.exec(body)?.[1]);
    },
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
