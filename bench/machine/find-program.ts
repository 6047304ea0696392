import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** A peer that is not installed. The run says so and goes on without it. */
export class MissingPeer extends Error {}

export function findProgram(name: string, debianPackage: string, firstIn: string[] = []): string {
  const folders = [...firstIn, ...(process.env.PATH ?? "").split(delimiter)];
  const found = folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
  if (!found) throw new MissingPeer(`${name} is not installed. On Debian: apt-get install ${debianPackage}`);
  return found;
}
