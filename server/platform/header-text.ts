import { isUtf8 } from "node:buffer";

/**
 * A request header's value as its sender wrote it. Node gives each byte as one Latin-1 character, which is right for
 * what `fetch` and Python send. Most other clients send UTF-8, and Latin-1 text is next to never valid as that.
 */
export function headerText(value: string | string[]): string {
  const raw = `${value}`;
  if (!/[\x80-\xff]/.test(raw)) return raw;
  const bytes = Buffer.from(raw, "latin1");
  return isUtf8(bytes) ? bytes.toString() : raw;
}
