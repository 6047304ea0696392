/** A `Buffer` where the runtime has them, as Node.js does, and otherwise a `Uint8Array`. */
export type Bytes = typeof globalThis extends { Buffer: { alloc(size: number): infer Allocated } }
  ? Allocated
  : ReturnType<typeof Uint8Array.of>;

const hasBuffer = typeof Buffer === "function";
/** `fromCharCode` takes bytes as arguments, and the stack has room for only so many. */
const BYTES_AT_ONCE = 8192;

export function fromText(text: string): Bytes {
  return hasBuffer ? Buffer.from(text) : (new TextEncoder().encode(text) as Bytes);
}

/** Never throws: text that is not base64, as in a forged signature, gives bytes that match nothing. */
export function fromBase64(text: string): Bytes {
  if (hasBuffer) return Buffer.from(text, "base64");
  const digits = text.replace(/[^A-Za-z0-9+/]/g, "");
  const binary = atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index)) as Bytes;
}

export function toBase64({ buffer, byteOffset, byteLength }: ArrayBufferView): string {
  if (hasBuffer) return Buffer.from(buffer, byteOffset, byteLength).toString("base64");
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  let binary = "";
  for (let start = 0; start < byteLength; start += BYTES_AT_ONCE)
    binary += String.fromCharCode(...bytes.subarray(start, start + BYTES_AT_ONCE));
  return btoa(binary);
}
