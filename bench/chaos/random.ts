import { hash } from "node:crypto";

/** A number in [0, 1) that depends only on its arguments, so that a seed decides the same things in any order. */
export function chance(seed: number, ...what: (string | number)[]): number {
  return hash("sha256", `${seed} ${what.join(" ")}`, "buffer").readUInt32BE() / 2 ** 32;
}

export function pick<T>(choices: readonly T[], at: number): T {
  return choices[Math.floor(at * choices.length)] as T;
}
