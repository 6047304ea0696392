import type { Entry, Index, Lookup } from "../../catalog/kinds.ts";

const called = (settings: object): string[] =>
  "endpoint" in settings && typeof settings.endpoint === "string" ? [settings.endpoint] : [];

const BY_ENDPOINT: [Index<"rule">, Index<"process">, Index<"alert">] = [
  { kind: "rule", groupsOf: ({ settings }) => called(settings.action) },
  { kind: "process", groupsOf: ({ settings }) => called(settings) },
  { kind: "alert", groupsOf: ({ settings }) => called(settings) },
];

/** The rules, processes and alerts that call the endpoint. */
export function usersOf(lookup: Lookup, name: string): Entry[] {
  return BY_ENDPOINT.flatMap((index: Index) => lookup.where(index, name));
}
