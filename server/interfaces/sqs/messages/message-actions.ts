import type { Action } from "../action.ts";
import { ReceiveMessage } from "./receive.ts";
import { SendMessage, SendMessageBatch } from "./send.ts";
import { ChangeMessageVisibility, ChangeMessageVisibilityBatch, DeleteMessage, DeleteMessageBatch } from "./settle.ts";

export const messageActions: Record<string, Action> = {
  SendMessage,
  SendMessageBatch,
  ReceiveMessage,
  DeleteMessage,
  DeleteMessageBatch,
  ChangeMessageVisibility,
  ChangeMessageVisibilityBatch,
};
