import { fromBase64any } from "@exodus/bytes/base64.js";
import type { Body, SendOptions, Signalbox } from "../../client/index.ts";
import { counted } from "../../common/counted.ts";
import { readLines } from "../input/read-input.ts";
import { Progress } from "../output/progress.ts";

/** Reading pauses at these, so memory does not grow with the file. Two batches keep the connection busy. */
const MOST_UNANSWERED = 2000;
const MOST_UNANSWERED_CHARACTERS = 16 * 1024 * 1024;

/** Node's own decoder skips what is not base64, which would change the body without a word. */
function decoded(base64: string): Uint8Array {
  try {
    return fromBase64any(base64.replaceAll(/\s/g, ""));
  } catch {
    throw new Error('"bodyBase64" must be base64');
  }
}

function messageOf(text: string, options: SendOptions, withProperties: boolean): [Body, SendOptions] {
  const value: unknown = JSON.parse(text);
  // The line itself is the body, so its numbers and its order of keys are untouched.
  if (!withProperties) return [text, { ...options, contentType: options.contentType ?? "application/json" }];
  const { body, bodyBase64, ...properties } = (value ?? {}) as SendOptions & { body?: unknown; bodyBase64?: unknown };
  const content = body ?? bodyBase64;
  if (typeof content !== "string" || (body !== undefined && bodyBase64 !== undefined))
    throw new Error('it needs one of "body" and "bodyBase64", as a string');
  return [body === content ? content : decoded(content), { ...options, ...properties }];
}

/** The SDK's method for a queue, or for a topic. */
export type PutVerb = "send" | "publish";

/** Puts each line as a message, in order, and gives their number. It stops reading at the first line that fails. */
export async function putLines(
  client: Signalbox,
  queue: string,
  file: string,
  { idempotencyKey: key, ...options }: SendOptions,
  withProperties: boolean,
  verb: PutVerb = "send",
): Promise<number> {
  const progress = new Progress();
  const unanswered = new Set<Promise<void>>();
  let characters = 0;
  let read = 0;
  let put = 0;
  let lastLinePut = 0;
  let failure: { error: Error; line: number } | undefined;
  // The server's refusal of a line comes after a fault that was found here in a later one.
  const fail = (error: Error, line = Number.POSITIVE_INFINITY): void => {
    if (!failure || line < failure.line) failure = { error, line };
  };

  function send(text: string, line: number): void {
    // Counted in messages, not lines, so that a copy of the file with other blank lines has the same keys.
    const idempotencyKey = key && `${key}:${++read}`;
    const sent = client[verb](queue, ...messageOf(text, { ...options, idempotencyKey }, withProperties))
      .then(
        () => {
          lastLinePut = line;
          progress.show(`Put ${++put} messages`);
        },
        (error: Error) => fail(error, line),
      )
      .finally(() => {
        unanswered.delete(sent);
        characters -= text.length;
      });
    unanswered.add(sent);
    characters += text.length;
  }

  try {
    for await (const { number, text } of readLines(file)) {
      while (unanswered.size >= MOST_UNANSWERED || characters > MOST_UNANSWERED_CHARACTERS)
        await unanswered.values().next().value;
      try {
        if (!failure) send(text, number);
      } catch (error) {
        fail(error as Error, number);
      }
      if (failure) break;
    }
  } catch (error) {
    fail(error as Error);
  }
  await Promise.all(unanswered);
  progress.clear();
  if (!failure) return put;
  const { error, line } = failure;
  const place = Number.isFinite(line) ? `Line ${line}: ${error instanceof SyntaxError ? "not JSON: " : ""}` : "";
  const later = lastLinePut > line ? ", some of them from later lines" : "";
  error.message = `${place}${error.message}\n${counted(put, "message")} ${put === 1 ? "was" : "were"} put${later}.`;
  throw error;
}
