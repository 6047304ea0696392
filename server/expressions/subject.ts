import { MIMEType } from "node:util";
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { LRUCache } from "lru-cache";
import { readJson } from "./read-json.ts";
import { readXml } from "./read-xml.ts";
import type { Result } from "./values.ts";

export interface MessageFacts {
  id: string;
  label: string;
  priority: number;
  group: string | null;
  correlationId: string | null;
  appSpecific: number;
  replyTo: string | null;
  /** Names are lower-cased. */
  headers: Record<string, string>;
  class: "normal" | "report" | "trigger" | "reply";
  source: string;
  /** Milliseconds since 1970, as is `arrivedAt`. */
  sentAt: number;
  arrivedAt: number;
  backoutCount: number;
  hops: number;
  contentType: string;
  body: Buffer;
  queue: string;
  manager: string;
  deadLetter: { reason: string; detail: string; queue: string } | null;
}

export interface Names {
  trigger: string;
  rule: string;
}

/** One message, shared by every rule that looks at it, so its body is decoded and parsed at most once. */
export class Subject {
  readonly facts: MessageFacts;
  #text: string | undefined;
  #json: Result | undefined;
  #xml: Result | undefined;

  constructor(facts: MessageFacts) {
    this.facts = facts;
  }

  get body(): Buffer {
    return this.facts.body;
  }

  get size(): number {
    return this.facts.body.length;
  }

  get text(): string {
    this.#text ??= legacyHookDecode(this.body, encodings.memo(this.facts.contentType) || "utf-8");
    return this.#text;
  }

  get json(): Result {
    if (this.#json === undefined) this.#json = readJson(this.text);
    return this.#json;
  }

  get xml(): Result {
    this.#xml ??= readXml(this.#xmlSource());
    return this.#xml;
  }

  /** RFC 7303: an XML declaration names the charset when the content type does not. */
  #xmlSource(): string {
    const label = /^<\?xml[^>]{1,60}encoding\s*=\s*["']([\w-]+)/.exec(this.text)?.[1];
    // .NET writes `utf-16` there whatever it saves, and real UTF-16 has a byte order mark.
    if (!label || /^utf/i.test(label) || encodings.memo(this.facts.contentType)) return this.text;
    return legacyHookDecode(this.body, normalizeEncoding(label) ?? "utf-8");
  }
}

export function createSubject(facts: MessageFacts): Subject {
  return new Subject(facts);
}

/** The encoding that each content type declares, or "". Parsing one costs as much as parsing a small body. */
const encodings = new LRUCache<string, string>({
  max: 500,
  memoMethod: (contentType): string => {
    try {
      return normalizeEncoding(new MIMEType(contentType).params.get("charset") ?? "") ?? "";
    } catch {
      return "";
    }
  },
});
