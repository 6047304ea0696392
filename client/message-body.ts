import { type Bytes, fromBase64, fromText, toBase64 } from "../common/bytes.ts";
import type { Inputs } from "./server-types.ts";
import type { Body, Message } from "./types.ts";

type BodyFields = Pick<Inputs["queues"]["send"]["messages"][number], "body" | "bodyBase64" | "contentType">;

export function bodyFields(body: Body): BodyFields {
  if (typeof body === "string") return { body };
  if (ArrayBuffer.isView(body)) return { bodyBase64: toBase64(body) };
  if (body instanceof ArrayBuffer) return bodyFields(new Uint8Array(body));
  return { body: JSON.stringify(body), contentType: "application/json" };
}

/** The body as it was put, whether or not it is text. */
export function bytesOf({ body, bodyBase64 = "" }: Pick<Message, "body" | "bodyBase64">): Bytes {
  return body === undefined ? fromBase64(bodyBase64) : fromText(body);
}
