import { Body } from "./body.ts";
import { readUrlEncoded } from "./read-form.ts";
import type { Result } from "./values.ts";

/** The header in which a message from a source has the query of the URL that was called. */
export const QUERY_HEADER = "query-string";

export interface MessageFacts {
  id: string;
  label: string;
  priority: number;
  group: string | null;
  correlationId: string | null;
  /** The name of the customer that it is for, or * for all. */
  customer?: string;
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
export class Subject extends Body {
  readonly facts: MessageFacts;
  #query: Result | undefined;

  constructor(facts: MessageFacts) {
    super(facts.body, facts.contentType);
    this.facts = facts;
  }

  get query(): Result {
    this.#query ??= readUrlEncoded(this.facts.headers[QUERY_HEADER] ?? "", (bytes) => Buffer.from(bytes).toString());
    return this.#query;
  }
}

export function createSubject(facts: MessageFacts): Subject {
  return new Subject(facts);
}
