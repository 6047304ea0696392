import type { Body, Inputs, Message } from "./types.ts";

type BodyFields = Pick<Inputs["queues"]["send"]["messages"][number], "body" | "bodyBase64" | "contentType">;

export function bodyFields(body: Body): BodyFields {
  if (typeof body === "string") return { body };
  if (ArrayBuffer.isView(body))
    return { bodyBase64: Buffer.from(body.buffer, body.byteOffset, body.byteLength).toString("base64") };
  if (body instanceof ArrayBuffer) return bodyFields(new Uint8Array(body));
  return { body: JSON.stringify(body), contentType: "application/json" };
}

/** The body as it was put, whether or not it is text. */
export function bytesOf({ body, bodyBase64 = "" }: Pick<Message, "body" | "bodyBase64">): Buffer {
  return body === undefined ? Buffer.from(bodyBase64, "base64") : Buffer.from(body);
}
