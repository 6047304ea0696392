import type { Body, Inputs, Message } from "./types.ts";

type BodyFields = Pick<Inputs["queues"]["send"]["messages"][number], "body" | "bodyBase64" | "contentType">;

export function bodyFields(body: Body): BodyFields {
  if (typeof body === "string") return { body };
  if (!(body instanceof Uint8Array)) return { body: JSON.stringify(body), contentType: "application/json" };
  return { bodyBase64: Buffer.from(body.buffer, body.byteOffset, body.byteLength).toString("base64") };
}

/** The body as it was put, whether or not it is text. */
export function bytesOf({ body, bodyBase64 = "" }: Pick<Message, "body" | "bodyBase64">): Buffer {
  return body === undefined ? Buffer.from(bodyBase64, "base64") : Buffer.from(body);
}
