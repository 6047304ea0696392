export type { ConsumeOptions, Handler } from "./consume.ts";
export { bytesOf } from "./message-body.ts";
export { Signalbox, type SignalboxOptions } from "./signalbox.ts";
export { SignalboxError } from "./signalbox-error.ts";
export type { Body, Inputs, Message, Outputs, ReceiveOptions, SendOptions } from "./types.ts";
export { verifyWebhook, type Webhook } from "./verify-webhook.ts";
