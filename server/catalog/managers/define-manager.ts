import type { z } from "zod";
import type { Draft } from "../draft.ts";
import { parseAddress, SYSTEM_QUEUES } from "../names.ts";
import { TenantRef } from "../refs.ts";
import { ManagerSettings } from "../settings/manager.ts";
import { QueueSettings } from "../settings/queue.ts";

export const ManagerInput = ManagerSettings.extend(TenantRef.shape);

/** Also makes its system queues, and its report queue if that is local and missing. */
export function defineManager(draft: Draft, { name: manager, ...settings }: z.infer<typeof ManagerInput>): void {
  draft.scope.require("manage");
  draft.put("manager", { name: manager }, settings);
  const reports = settings.reportQueue ? parseAddress(settings.reportQueue, manager) : undefined;
  for (const name of reports?.manager === manager ? [...SYSTEM_QUEUES, reports.name] : SYSTEM_QUEUES) {
    if (!draft.find("queue", name, manager)) draft.put("queue", { name, manager }, QueueSettings.parse({}));
  }
}
