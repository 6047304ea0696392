import { setImmediate } from "node:timers/promises";

/** About half a millisecond's work, after which other requests get their turn. */
const CHARACTERS_A_PART = 64 * 1024;

function* piecesOf(value: unknown, depth: number): Generator<string | Blob> {
  if (value instanceof Blob) return yield value;
  if (depth === 0 || typeof value !== "object" || value === null) return yield JSON.stringify(value);
  let comma = "";
  if (Symbol.iterator in value) {
    yield "[";
    for (const item of value as Iterable<unknown>) {
      yield comma;
      yield* piecesOf(item, depth - 1);
      comma = ",";
    }
    return yield "]";
  }
  yield "{";
  for (const [key, field] of Object.entries(value)) {
    if (field === undefined) continue;
    yield `${comma}${JSON.stringify(key)}:`;
    yield* piecesOf(field, depth - 1);
    comma = ",";
  }
  yield "}";
}

/**
 * JSON that may be too large for one `JSON.stringify`, which would hold the event loop. A Blob also passes between
 * threads without being copied. The value is taken apart `depth` levels down. That far, any iterable is written as an
 * array, and a Blob is taken for JSON that has been written already.
 */
export async function jsonBlob(value: unknown, depth: number): Promise<Blob> {
  const parts: Blob[] = [];
  let text = "";
  for (const piece of piecesOf(value, depth)) {
    if (typeof piece !== "string") {
      parts.push(new Blob([text, piece]));
      text = "";
      continue;
    }
    text += piece;
    if (text.length < CHARACTERS_A_PART) continue;
    parts.push(new Blob([text]));
    text = "";
    await setImmediate();
  }
  return new Blob([...parts, text]);
}
