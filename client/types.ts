import type { Inputs, Outputs } from "./server-types.ts";

export type Message = Outputs["readers"]["receive"]["messages"][number];

export interface OnManager {
  manager?: string;
}

/** Text is sent as UTF-8, bytes as they are, and anything else as JSON. */
export type Body = string | Uint8Array | object;
export type SendOptions = Omit<Inputs["queues"]["send"]["messages"][number], "body" | "bodyBase64" | "deliverAt"> &
  OnManager & { deliverAt?: string | Date };
export type ReceiveOptions = Omit<Inputs["readers"]["receive"], "name"> & { signal?: AbortSignal };
export type ReleaseOptions = Omit<Inputs["readers"]["release"], "name" | "receipts">;
export type ExtendOptions = Omit<Inputs["readers"]["extend"], "name" | "receipts">;
