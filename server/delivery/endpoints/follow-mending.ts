import { isDeepStrictEqual } from "node:util";
import type { SettingsFollower } from "../../catalog/change-settings.ts";
import type { Change } from "../../catalog/draft.ts";
import type { Definition, Entry } from "../../catalog/kinds.ts";
import type { Engine } from "../../engine/engine.ts";
import { hastenRetries } from "../../engine/lanes/hasten-retries.ts";

/** Whether calls now go elsewhere, or with other credentials or more time, so that what failed may now succeed. */
function mayMend({ before, after }: Change): boolean {
  if (before?.kind !== "endpoint" || after?.kind !== "endpoint") return false;
  const call = ({ settings, sealed }: Entry<"endpoint">): unknown[] => [
    settings.url,
    settings.auth,
    settings.timeoutSeconds,
    sealed,
  ];
  return !isDeepStrictEqual(call(before as Entry<"endpoint">), call(after as Entry<"endpoint">));
}

/** In the background, since an endpoint can have very many retries waiting. */
export function retrySoon(engine: Engine, endpoint: Definition<"endpoint">): void {
  engine.activity
    .track(hastenRetries(engine, endpoint))
    .catch((error: unknown) => engine.log.warn({ err: error, endpoint: endpoint.id }, "hastening retries failed"));
}

/** Mending an endpoint makes its retries due. */
export function mendedEndpointFollower(engine: Engine): SettingsFollower {
  return async ({ catalog, changes }) => {
    const mended = changes.filter(mayMend).flatMap(({ before }) => catalog.find("endpoint", before?.name ?? "") ?? []);
    return () => {
      for (const endpoint of mended) retrySoon(engine, endpoint);
    };
  };
}
