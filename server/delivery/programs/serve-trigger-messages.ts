import type { Definition } from "../../catalog/kinds.ts";
import type { Committer } from "../../engine/commit/committer.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import type { Engine } from "../../engine/engine.ts";
import type { TriggerMessage } from "./trigger-message.ts";

/** Runs inside the commit that fires. True means that it took the trigger message, which is then never queued. */
export type TriggerMessageHandler = (
  ledger: Ledger,
  initiationQueue: Definition<"queue">,
  triggerMessage: TriggerMessage,
) => boolean;

const handlers = new WeakMap<Committer, TriggerMessageHandler[]>();

export function handlersOf({ committer }: Pick<Engine, "committer">): TriggerMessageHandler[] {
  const own = handlers.get(committer) ?? [];
  handlers.set(committer, own);
  return own;
}

/** Offers every trigger message to a monitor that lives in the server. */
export function serveTriggerMessages(services: Pick<Engine, "committer">, handler: TriggerMessageHandler): void {
  handlersOf(services).push(handler);
}
