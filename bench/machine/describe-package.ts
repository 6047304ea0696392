import { readFileSync } from "node:fs";
import { findPackageJSON } from "node:module";
import { MissingPeer } from "./provide-store.ts";

export function describePackage(name: string): string {
  try {
    return `${name} ${JSON.parse(readFileSync(String(findPackageJSON(name, import.meta.url)), "utf8")).version}`;
  } catch (cause) {
    throw new MissingPeer(`${name} is not installed. Run: npm ci --prefix bench`, { cause });
  }
}
