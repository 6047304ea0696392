import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { flatten, Named } from "../../catalog/listing.ts";
import { addressFrom } from "../../catalog/names.ts";
import { serializes, TriggerSettings } from "../../catalog/settings/trigger.ts";
import { watchOf } from "../../catalog/watch.ts";
import { watchedName, watchedQueue } from "../../catalog/watched-queue.ts";

export const TriggerView = z.object({
  ...Named.shape,
  manager: z.string(),
  ...TriggerSettings.shape,
  watches: z
    .object({ queue: z.string(), manager: z.string() })
    .describe("Where `queue` leads. The names in its rules are looked up on this manager."),
  status: z
    .enum(["active", "disabled", "waiting"])
    .describe("A trigger is waiting while `queue` leads to no local queue."),
  serializedBy: z
    .string()
    .nullable()
    .describe(
      "The enabled trigger, this one or another, that serializes the queue. One on another manager is NAME@MANAGER.",
    ),
});

export function triggerView(catalog: Catalog, trigger: Definition<"trigger">): z.infer<typeof TriggerView> {
  const { settings, manager, name } = trigger;
  const watched = watchedName(catalog, trigger);
  const queue = watchedQueue(catalog, trigger);
  const serializer = queue && watchOf(catalog, queue).triggers.find((other) => serializes(other.trigger.settings));
  return {
    ...flatten(trigger),
    watches: { queue: watched.name, manager: watched.manager },
    status: !settings.enabled ? "disabled" : queue ? "active" : "waiting",
    serializedBy: serializes(settings) ? name : serializer ? addressFrom(manager, serializer.trigger) : null,
  };
}
