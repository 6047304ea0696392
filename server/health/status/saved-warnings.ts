import type { Definition } from "../../catalog/kinds.ts";
import { type Warning, warningsOf } from "../../engine/routing/warnings.ts";
import { mismatchOf } from "./of-alert.ts";
import type { Viewer } from "./read-statuses.ts";

/** What whoever has just saved an object should know at once: its names, or its pattern, that lead nowhere. */
export function savedWarnings({ catalog, scope }: Viewer, saved: Definition): Warning[] {
  if (saved.kind !== "alert") return warningsOf(catalog, saved, scope.allows("peek"));
  const alert = saved as Definition<"alert">;
  const message = alert.settings.match === "*" ? "" : mismatchOf(catalog, alert);
  return message ? [{ field: "match", message }] : [];
}
