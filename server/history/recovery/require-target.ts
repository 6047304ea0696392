import type { Caller } from "../../engine/caller.ts";
import { requireSend } from "../../engine/routing/require-send.ts";
import { type Route, resolveName } from "../../engine/routing/resolve-name.ts";
import { Refusal } from "../../platform/errors.ts";

/** Where a redrive's or a replay's `target` leads. It may be full or inhibited, since a job waits for such a queue. */
export function requireTarget({ catalog, scope }: Caller, manager: string, target: string): Route {
  requireSend(catalog, scope, manager, target);
  const route = resolveName(catalog, manager, target);
  if (route.kind === "noRoute") throw new Refusal(route.code, route.message, { field: "target" });
  return route;
}
