import type { Message } from "../../client/index.ts";
import type { TriggerMessage } from "../../server/delivery/programs/trigger-message.ts";
import type { Platform } from "./platform.ts";

/** What it inherits from the monitor, and what the program is run for. The server picks none of the names. */
export function programEnvironment(
  platform: Platform,
  url: string,
  { command, body, parentId }: Message,
): NodeJS.ProcessEnv {
  // An erased trigger message has an empty body.
  const trigger = command?.origin.triggering && body ? (JSON.parse(body) as TriggerMessage) : undefined;
  return {
    ...platform.inherited(process.env),
    SIGNALBOX_TOKEN: process.env.SIGNALBOX_PROGRAM_TOKEN?.trim() || process.env.SIGNALBOX_TOKEN,
    SIGNALBOX_URL: url,
    SIGNALBOX_MANAGER: command?.origin.manager,
    SIGNALBOX_QUEUE: command?.origin.queue,
    SIGNALBOX_MESSAGE_ID: parentId,
    SIGNALBOX_PROCESS: trigger?.process ?? undefined,
    SIGNALBOX_TRIGGER_DATA: trigger?.triggerData,
    SIGNALBOX_USER_DATA: trigger?.userData,
    SIGNALBOX_ENVIRONMENT_DATA: trigger?.environmentData,
  };
}
