import type { StartFeature } from "../../interfaces/api/feature.ts";
import { handlersOf } from "./serve-trigger-messages.ts";
import { triggeringHooks } from "./triggering-hooks.ts";

export const startTriggering: StartFeature = (services) =>
  services.committer.use(triggeringHooks(handlersOf(services)));
