import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const FIELD = String.raw`((?:\\.|[^:\\])*)`;
const LINE = new RegExp(`^${Array(5).fill(FIELD).join(":")}`);

/** The password on the first line of libpq's password file that fits. A file that others can read is passed over. */
export function passwordFromFile(
  wanted: [host: string, port: string, database: string, user: string],
  file = join(homedir(), ".pgpass"),
): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.mode & 0o077) return undefined;
  const plain = (field?: string): string | undefined => field?.replaceAll(/\\(.)/g, "$1");
  const fitting = readFileSync(file, "utf8")
    .split(/\r?\n/)
    .map((line) => LINE.exec(line)?.slice(1) ?? [])
    .find((fields) => wanted.every((value, index) => fields[index] === "*" || plain(fields[index]) === value));
  return plain(fitting?.[4]);
}
