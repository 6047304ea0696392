import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { FileError } from "./file-error.ts";

/** Reads UTF-8, or UTF-16 with a byte order mark. Other encodings cannot be told apart, so they are refused. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = getBOMEncoding(bytes) ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const lenient = new TextDecoder(encoding).decode(bytes);
    const before = lenient.slice(0, lenient.indexOf("\ufffd"));
    let line = 1;
    for (const lineEnd = /\r\n?|\n/g; lineEnd.test(before); ) line++;
    throw new FileError(`a character is not valid ${encoding.toUpperCase()}. Save the file as UTF-8.`, line);
  }
}
