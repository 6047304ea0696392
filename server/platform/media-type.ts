import { isAscii, isUtf8 } from "node:buffer";
import { MIMEType } from "node:util";
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { LRUCache } from "lru-cache";

export interface MediaType {
  /** In lower case and without parameters, or "" if the content type is not valid. */
  essence: string;
  /** The encoding that its `charset` names, if that is a known one. */
  encoding?: string;
  boundary?: string;
}

/** Parsing a content type costs as much as parsing a small body. */
const parsed = new LRUCache<string, MediaType>({
  max: 500,
  memoMethod: (contentType): MediaType => {
    try {
      const { essence, params } = new MIMEType(contentType);
      const encoding = normalizeEncoding(params.get("charset") ?? "") ?? undefined;
      return { essence, encoding, boundary: params.get("boundary") ?? undefined };
    } catch {
      return { essence: "" };
    }
  },
});

export function mediaTypeOf(contentType: string): MediaType {
  return parsed.memo(contentType);
}

export function isJsonType(contentType: string): boolean {
  return /^[^;]*[/+]json\s*(;|$)/i.test(contentType);
}

/** The body as text, if a receiver that reads it as UTF-8 gets what its own charset means. */
export function textOf(body: Buffer, contentType: string): string | undefined {
  const { encoding = "utf-8" } = mediaTypeOf(contentType);
  const sameInUtf8 = encoding === "utf-8" ? isUtf8(body) : !encoding.startsWith("utf-16") && isAscii(body);
  return sameInUtf8 ? body.toString() : undefined;
}

/** By the WHATWG rule: a byte order mark, else the content type's charset, else UTF-8. */
export function decodeByContentType(bytes: Uint8Array, contentType: string): string {
  return legacyHookDecode(bytes, mediaTypeOf(contentType).encoding ?? "utf-8");
}
