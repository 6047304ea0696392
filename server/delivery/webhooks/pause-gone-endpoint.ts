import { changeSettings, type SettingsHost } from "../../catalog/change-settings.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { Scope } from "../../identity/tenants/scope.ts";

/** Who the audit log says paused it. */
export const GONE_ACTOR = "Signalbox, on 410 Gone";

/**
 * Pauses an endpoint that answered 410, unless its URL was changed meanwhile. If this fails, the next 410 tries again.
 */
export async function pauseGoneEndpoint(host: SettingsHost, called: Definition<"endpoint">): Promise<void> {
  await changeSettings(host, Scope.ofSystem(called.tenantId, GONE_ACTOR), (draft) => {
    const settings = draft.find("endpoint", called.name)?.settings;
    if (settings?.url === called.settings.url) draft.put("endpoint", called, { ...settings, paused: true });
  }).catch((error: unknown) => host.log.warn({ err: error }, "pausing an endpoint that is gone failed"));
}
