import type { Entry, Lookup } from "../../catalog/kinds.ts";
import { usesOf } from "../../catalog/references.ts";

/** The rules, processes and alerts that call the endpoint. */
export function usersOf(lookup: Lookup, name: string): Entry[] {
  return (["rule", "process", "alert"] as const)
    .flatMap((kind) => usesOf(lookup, "endpoint", { name }, kind))
    .map(({ user }) => user);
}
