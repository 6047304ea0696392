import { hash } from "node:crypto";
import { isBinary } from "../../../engine/messages/attributes.ts";
import type { Attribute } from "../../../engine/messages/message.ts";

const [AS_TEXT, AS_BYTES] = [Buffer.of(1), Buffer.of(2)];

export function byName([a]: Attribute, [b]: Attribute): number {
  return a < b ? -1 : 1;
}

function withLength(bytes: Buffer): Buffer[] {
  const length = Buffer.allocUnsafe(4);
  length.writeUInt32BE(bytes.length);
  return [length, bytes];
}

/** The MD5 that several of AWS's clients check. Undefined if there are no attributes. */
export function attributeDigest(attributes: Attribute[]): string | undefined {
  if (attributes.length === 0) return undefined;
  const parts = attributes
    .toSorted(byName)
    .flatMap(([name, dataType, value]) => [
      ...withLength(Buffer.from(name)),
      ...withLength(Buffer.from(dataType)),
      isBinary(dataType) ? AS_BYTES : AS_TEXT,
      ...withLength(Buffer.from(value, isBinary(dataType) ? "base64" : "utf8")),
    ]);
  return hash("md5", Buffer.concat(parts));
}
