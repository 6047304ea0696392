import { Refusal } from "../../platform/errors.ts";
import type { Draft } from "../draft.ts";
import { type Kind, livesOnManager, settingsSchemas } from "../kinds.ts";
import { MAIN_MANAGER, SYSTEM_QUEUES } from "../names.ts";
import { shownKindOf } from "../shown-kind.ts";

/** Its system queues go with it, and saving refuses that if they hold messages. Anything else must be deleted first. */
export function deleteManager(draft: Draft, { name }: { name: string }): void {
  draft.scope.require("manage");
  if (name === MAIN_MANAGER) throw new Refusal("in_use", `Every tenant has the manager "${MAIN_MANAGER}".`);
  draft.get("manager", { name });
  const [first, ...others] = (Object.keys(settingsSchemas) as Kind[])
    .filter(livesOnManager)
    .flatMap((kind) => draft.all(kind))
    .filter((entry) => entry.manager === name && !(entry.kind === "queue" && SYSTEM_QUEUES.includes(entry.name)));
  if (first) {
    const more = others.length > 0 ? ` and ${others.length} other object(s). Delete them` : ". Delete it";
    throw new Refusal(
      "in_use",
      `The manager "${name}" still has the ${shownKindOf(first)} "${first.name}"${more} first.`,
    );
  }
  for (const queue of SYSTEM_QUEUES) draft.remove("queue", { name: queue, manager: name });
  draft.remove("manager", { name });
}
