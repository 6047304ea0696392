import { MaxPartsExceededError, parseMultipart } from "@remix-run/multipart-parser";
import { type MediaType, mediaTypeOf } from "../platform/media-type.ts";
import { Failure, failed, type Result, type XmlNode, XmlNodes } from "./values.ts";

export type Decode = (bytes: Uint8Array, encoding: string | undefined) => string;
type Field = [name: string, value: XmlNode];

const maxFormFields = 10_000;
const [PERCENT, SPACE, PLUS] = [0x25, 0x20, 0x2b];

const tooManyFields = failed(`The form has more than ${maxFormFields.toLocaleString("en")} fields`);
const notAForm = new Failure(
  "absent",
  "form (the content type is not application/x-www-form-urlencoded or multipart/form-data)",
);

/** A form's fields are like XML's elements: text with no type, and a name may come twice. So they are the same values. */
function formOf(fields: Field[]): Result {
  const form: Record<string, XmlNodes> = Object.create(null);
  for (const [name, value] of fields) {
    form[name] ??= new XmlNodes(name, []);
    form[name].nodes.push(value);
  }
  return form;
}

function leaf(text: string): XmlNode {
  return { text, members: undefined };
}

function hexDigit(byte = 0): number {
  const digit = byte <= 0x39 ? byte - 0x30 : (byte | 0x20) - 0x57;
  return digit >= (byte <= 0x39 ? 0 : 10) && digit < 16 ? digit : Number.NaN;
}

/** To bytes, because `URLSearchParams` reads only UTF-8, and does not tell of bytes that are not valid in it. */
function unescapeBytes(escaped: string): Buffer {
  const bytes = Buffer.from(escaped);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    const value = byte === PERCENT ? hexDigit(bytes[at + 1]) * 16 + hexDigit(bytes[at + 2]) : Number.NaN;
    if (value >= 0) at += 2;
    bytes[length++] = value >= 0 ? value : byte === PLUS ? SPACE : byte;
  }
  return bytes.subarray(0, length);
}

/** Reads `a=1&b=2`, as a form's body or a URL's query holds it. */
export function readUrlEncoded(text: string, decode: Decode, encoding?: string): Result {
  // A value's own spaces and line breaks are escaped, so those around the form come from the file that held it.
  const pairs = text.trim().split("&", maxFormFields + 1);
  if (pairs.length > maxFormFields) return tooManyFields;
  // Characters that were sent unescaped, against the standard, have been decoded already, and are unescaped as UTF-8.
  const plain = (part: string): string => decode(unescapeBytes(part), /[^\0-\x7f]/.test(part) ? undefined : encoding);
  return formOf(
    pairs.filter(Boolean).map((pair) => {
      const [name = ""] = pair.split("=", 1);
      return [plain(name), leaf(plain(pair.slice(name.length + 1)))];
    }),
  );
}

function readMultipart(bytes: Buffer, { boundary = "", encoding }: MediaType, decode: Decode): Result {
  try {
    const parts = parseMultipart(bytes, { boundary, maxParts: maxFormFields, maxFileSize: bytes.length });
    return formOf(
      Array.from(parts, (part) => {
        const { name = "", filename, headers } = part;
        // A file stands for its name, as it does in a form that is not multipart.
        return [
          name,
          leaf(filename ?? decode(part.bytes, mediaTypeOf(headers["content-type"] ?? "").encoding ?? encoding)),
        ];
      }),
    );
  } catch (error) {
    if (error instanceof MaxPartsExceededError) return tooManyFields;
    return new Failure(
      "absent",
      "form (the body is cut off, or its parts are not divided by the content type's boundary)",
    );
  }
}

/** Any text could be read as a form, so unlike JSON and XML it is known by its content type. */
export function readForm(content: { body: Buffer; text: string }, type: MediaType, decode: Decode): Result {
  if (type.essence === "multipart/form-data") return readMultipart(content.body, type, decode);
  if (type.essence !== "application/x-www-form-urlencoded") return notAForm;
  // The standard has a UTF-16 page escape its forms as UTF-8.
  const encoding = type.encoding?.startsWith("utf-16") ? undefined : type.encoding;
  return readUrlEncoded(content.text, decode, encoding);
}
