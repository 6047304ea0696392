export type { ConsumeOptions, Handler } from "./consume.ts";
export { bytesOf } from "./message-body.ts";
export type { Inputs, Outputs } from "./server-types.ts";
export { Signalbox, type SignalboxOptions } from "./signalbox.ts";
export { SignalboxError } from "./signalbox-error.ts";
export type { Body, Message, ReceiveOptions, SendOptions } from "./types.ts";
export { verifyWebhook, type Webhook } from "./verify-webhook.ts";
