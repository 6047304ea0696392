import type { TriggeringType } from "../../engine/messages/triggering-steps.ts";

/** The JSON body of a trigger message. */
export interface TriggerMessage {
  manager: string;
  queue: string;
  /** Null only for a transmission queue, which needs none. */
  process: string | null;
  triggerData: string;
  userData: string;
  environmentData: string;
  type: TriggeringType;
  /** The messages that counted when it fired. */
  count: number;
}

/** IBM's character form of a trigger message. What is too long for its field is cut. */
export function mqtmc2(message: TriggerMessage, applicationId: string): string {
  const fields: [value: string, width: number][] = [
    ["TMC", 4],
    ["   2", 4],
    [message.queue, 48],
    [message.process ?? "", 48],
    [message.triggerData, 64],
    ["", 4],
    [applicationId, 256],
    [message.environmentData, 128],
    [message.userData, 128],
    [message.manager, 48],
  ];
  // Programs lay a C structure over the argument, so widths are in bytes. A character is never split.
  const fit = (value: string, width: number): string => {
    const { read, written } = new TextEncoder().encodeInto(value, new Uint8Array(width));
    return value.slice(0, read) + " ".repeat(width - written);
  };
  return fields.map(([value, width]) => fit(value, width)).join("");
}
