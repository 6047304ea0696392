import type { MessageFacts } from "./subject.ts";

/** Parsing this much takes about a millisecond, and XML several. */
const LARGE_BYTES = 64 * 1024;

/** Whether expressions on the message are evaluated in a worker thread, so that they do not hold the event loop. */
export function hasLargeBody({ body }: Pick<MessageFacts, "body">): boolean {
  return body.length > LARGE_BYTES;
}
