import { getBOMEncoding, legacyHookDecode, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { mediaTypeOf } from "../platform/media-type.ts";
import { type Decode, readForm } from "./read-form.ts";
import { readJson } from "./read-json.ts";
import { readXml } from "./read-xml.ts";
import { Failure, isJsonObject, type Result, XmlNodes } from "./values.ts";
import { xmlText } from "./xml-values.ts";

/** What a decoder gives for bytes that are not valid in its encoding. */
export const REPLACEMENT = "\ufffd";

/** Bytes with their content type, read as text and in each format at most once. */
export class Body {
  readonly body: Buffer;
  /** Set to an encoding's name once some of the bytes have proved not to be valid in it. */
  invalidIn: string | undefined;
  /** Set once the bytes, exactly as they are, have proved to be JSON in UTF-8. */
  isPlainJson = false;
  readonly #contentType: string;
  #text: string | undefined;
  #json: Result | undefined;
  #xml: Result | undefined;
  #form: Result | undefined;

  constructor(body: Buffer, contentType: string) {
    this.body = body;
    this.#contentType = contentType;
  }

  get size(): number {
    return this.body.length;
  }

  get text(): string {
    this.#text ??= this.#decode(this.body, mediaTypeOf(this.#contentType).encoding);
    return this.#text;
  }

  get json(): Result {
    if (this.#json === undefined) {
      const whole = readJson(this.text);
      this.isPlainJson = !(whole instanceof Failure) && this.#isPlainUtf8();
      // GitHub and Slack send their JSON as the field `payload` of a form.
      const payload = whole instanceof Failure ? this.formField("payload") : undefined;
      this.#json = payload === undefined ? whole : readJson(payload);
    }
    return this.#json;
  }

  get xml(): Result {
    this.#xml ??= readXml(this.declaredText);
    return this.#xml;
  }

  get form(): Result {
    const decode: Decode = (bytes, encoding) => this.#decode(bytes, encoding);
    this.#form ??= readForm(this, mediaTypeOf(this.#contentType), decode);
    return this.#form;
  }

  /** Its text, if the body is a form that has the field once. */
  formField(name: string): string | undefined {
    const { form } = this;
    const field = isJsonObject(form) ? form[name] : undefined;
    const text = field instanceof XmlNodes ? xmlText(field) : undefined;
    return typeof text === "string" ? text : undefined;
  }

  /** As `text`, but by RFC 7303 an XML declaration names the charset when the content type does not. */
  get declaredText(): string {
    const label = /^\s*<\?xml[^>]{1,60}encoding\s*=\s*["']([\w-]+)/.exec(this.text)?.[1];
    // .NET writes `utf-16` there whatever it saves, and real UTF-16 has a byte order mark.
    if (!label || /^utf/i.test(label) || mediaTypeOf(this.#contentType).encoding) return this.text;
    return this.#decode(this.body, normalizeEncoding(label) ?? undefined);
  }

  /** Frees what has been read, which is many times the size of the bytes. */
  forgetParsed(): void {
    this.#text = this.#json = this.#xml = this.#form = undefined;
  }

  #isPlainUtf8(): boolean {
    const { encoding = "utf-8" } = mediaTypeOf(this.#contentType);
    return encoding === "utf-8" && !this.invalidIn && !getBOMEncoding(this.body);
  }

  #decode(bytes: Uint8Array, declared = "utf-8"): string {
    const text = legacyHookDecode(bytes, declared);
    if (this.invalidIn || !text.includes(REPLACEMENT)) return text;
    // The sender may have written that very character.
    const encoding = getBOMEncoding(bytes) ?? declared;
    try {
      new TextDecoder(encoding, { fatal: true }).decode(bytes);
    } catch {
      this.invalidIn = encoding.toUpperCase();
    }
    return text;
  }
}
