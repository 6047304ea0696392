const SHORTEST_KEY = 8;

/**
 * The parts of a header's value that may be a secret: all of it, and what follows a scheme such as "Bearer". Short
 * values are left out, since blanking one such as "1" would garble answers.
 */
export function possibleKeys(value: string): string[] {
  const whole = value.trim();
  return [whole, whole.replace(/^\w+ +/, "")].filter((it) => it.length >= SHORTEST_KEY);
}

/** Every spelling of these secrets that a receiver might echo, the longest first, since one can hold another. */
export function spellingsOf(secrets: string[]): string[] {
  const spellings = secrets.flatMap((it) => [
    it,
    JSON.stringify(it).slice(1, -1),
    it.replaceAll("/", "\\/"),
    encodeURIComponent(it.toWellFormed()),
    new URLSearchParams({ "": it }).toString().slice(1),
  ]);
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}
