import { lutimes, mkdtemp, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { SOCKET_FILE } from "./cluster-processes.ts";

/** macOS's limit; Linux allows 107. */
const LONGEST_SOCKET_PATH = 103;
const TOUCH_INTERVAL_MS = 3_600_000;

/** A path to the cluster's folder that is short enough to connect through. */
export async function openSocketDirectory(cluster: string): Promise<{ path: string; close(): Promise<void> }> {
  if (Buffer.byteLength(join(cluster, SOCKET_FILE)) <= LONGEST_SOCKET_PATH) {
    return { path: cluster, close: async () => {} };
  }
  // TMPDIR may be too long itself.
  const parent = await mkdtemp("/tmp/signalbox-");
  const path = join(parent, "postgres");
  await symlink(cluster, path);
  // Cleaners of /tmp remove what looks old.
  const toucher = setInterval(() => lutimes(path, new Date(), new Date()).catch(() => {}), TOUCH_INTERVAL_MS).unref();
  return {
    path,
    async close(): Promise<void> {
      clearInterval(toucher);
      await rm(parent, { recursive: true, force: true });
    },
  };
}
