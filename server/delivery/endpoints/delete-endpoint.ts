import type { Draft } from "../../catalog/draft.ts";
import type { Ref } from "../../catalog/kinds.ts";
import { Refusal } from "../../platform/errors.ts";
import { usersOf } from "./endpoint-users.ts";

const NAMED_USERS = 5;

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
