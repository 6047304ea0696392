import { chmod, mkdtemp, rm, statfs } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

const TMPFS = 0x01021994;

export async function temporaryFolder(resources: AsyncDisposableStack): Promise<string> {
  if ((await statfs(tmpdir())).type === TMPFS) {
    throw new Error(`${tmpdir()} is held in memory, where fsync costs nothing. Set TMPDIR to a folder on a disk.`);
  }
  const folder = await mkdtemp(join(tmpdir(), "signalbox-bench-"));
  resources.defer(() => rm(folder, { recursive: true, force: true }));
  // Under root, PostgreSQL runs as another user, who must be able to pass through.
  await chmod(folder, 0o711);
  return folder;
}
