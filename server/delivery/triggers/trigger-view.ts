import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { flatten, Named } from "../../catalog/listing.ts";
import { serializes, TriggerSettings } from "../../catalog/settings/trigger.ts";
import { watchOf } from "../../catalog/watch.ts";

export const TriggerView = z.object({
  ...Named.shape,
  manager: z.string(),
  ...TriggerSettings.shape,
  status: z.enum(["active", "disabled", "waiting"]).describe("A trigger is waiting while its queue does not exist."),
  serializedBy: z.string().nullable().describe("The enabled trigger, this one or another, that serializes the queue."),
});

export function triggerView(catalog: Catalog, trigger: Definition<"trigger">): z.infer<typeof TriggerView> {
  const { settings, manager, name } = trigger;
  const queue = catalog.find("queue", settings.queue, manager);
  const serializer = queue && watchOf(catalog, queue).triggers.find((other) => serializes(other.trigger.settings));
  return {
    ...flatten(trigger),
    status: !settings.enabled ? "disabled" : queue?.settings.type === "local" ? "active" : "waiting",
    serializedBy: serializes(settings) ? name : (serializer?.trigger.name ?? null),
  };
}
