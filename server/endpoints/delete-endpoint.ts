import type { Draft } from "../catalog/draft.ts";
import type { Entry, Index, Lookup, Ref } from "../catalog/kinds.ts";
import { Refusal } from "../platform/errors.ts";

const NAMED_USERS = 5;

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

export function deleteEndpoint(draft: Draft, ref: Ref): void {
  draft.scope.require("manage");
  const users = usersOf(draft, draft.get("endpoint", ref).name);
  if (users.length > 0) {
    const named = users.slice(0, NAMED_USERS).map(({ kind, name }) => `the ${kind} "${name}"`);
    if (users.length > NAMED_USERS) named.push(`${users.length - NAMED_USERS} more`);
    const list = new Intl.ListFormat("en-GB").format(named);
    const them = users.length === 1 ? "it" : "them";
    throw new Refusal("in_use", `The endpoint "${ref.name}" is used by ${list}. Change or delete ${them} first.`);
  }
  draft.remove("endpoint", ref);
}
