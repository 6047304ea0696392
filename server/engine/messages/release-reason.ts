/**
 * Comes before a reader's own words in a backout's detail, and in that of the dead letter which the last backout makes.
 */
export const READER_SAID = "Its reader said: ";

export const LONGEST_RELEASE_REASON = 500;

/** One line of text that is safe to store and to print. A long reason is cut, since a release must not fail over it. */
export function quoteReason(reason = ""): string | undefined {
  const line = reason.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const kept = line.length > LONGEST_RELEASE_REASON ? `${line.slice(0, LONGEST_RELEASE_REASON - 1)}…` : line;
  return kept ? `${READER_SAID}"${kept.toWellFormed()}".` : undefined;
}

/** Splits a detail into Signalbox's words, and the reader's with their quotation marks. */
export function splitReason(detail: string): [own: string, quoted?: string] {
  const at = detail.indexOf(READER_SAID);
  return at < 0 ? [detail] : [detail.slice(0, at).trimEnd(), detail.slice(at + READER_SAID.length, -1)];
}
