import type { Attribute, SqsProperties } from "./message.ts";

export const MAX_ATTRIBUTES = 10;

export function isBinary(dataType: string): boolean {
  return dataType.startsWith("Binary");
}

/** Names, types and values all count, as in SQS. */
export function bytesOfAttributes(attributes: Attribute[]): number {
  let bytes = 0;
  for (const [name, dataType, value] of attributes)
    bytes += Buffer.byteLength(name + dataType) + Buffer.byteLength(value, isBinary(dataType) ? "base64" : "utf8");
  return bytes;
}

export function withAttributes(sqs: SqsProperties, attributes: Attribute[]): SqsProperties {
  if (attributes.length === 0) return { ...sqs, bytes: undefined, attributes: undefined };
  return { ...sqs, bytes: bytesOfAttributes(attributes), attributes };
}

/** Drops each SQS attribute that one of these new headers replaces. */
export function underHeaders(sqs: SqsProperties, headers: Record<string, string>): SqsProperties {
  return withAttributes(sqs, sqs.attributes?.filter(([name]) => !Object.hasOwn(headers, name.toLowerCase())) ?? []);
}
