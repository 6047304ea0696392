import type { Engine } from "../../engine/engine.ts";
import { handlersOf } from "./serve-trigger-messages.ts";
import { triggeringHooks } from "./triggering-hooks.ts";

export function startTriggering(engine: Engine): void {
  engine.committer.use(triggeringHooks(handlersOf(engine)));
}
