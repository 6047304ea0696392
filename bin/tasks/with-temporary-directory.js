import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";

/** @template T @param {(directory: string) => Promise<T>} work @returns {Promise<T>} */
export async function withTemporaryDirectory(work) {
  const directory = await mkdtemp(path.join(tmpdir(), "signalbox-"));
  try {
    return await work(directory);
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}
