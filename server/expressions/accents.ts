import type { Budget } from "./budget.ts";

/** Accents, Hangul letters and kana voicing marks that join the character before them. */
const combining = /[\u0300-\u036f]|[\u1160-\u11ff]|[\u3099\u309a]/;
/** Normalising sorts each run of marks in quadratic time. No real text has a run this long. */
const longRun = /\p{M}{31}/u;

/** `ü` is one character on most systems, and `u` with a mark on some. Comparisons take both as the first. */
export function composed(text: string, budget: Budget): string {
  budget.spend(text.length >> 4);
  if (!combining.test(text)) return text;
  budget.spend(20 + text.length / 4);
  return longRun.test(text) ? text : text.normalize();
}

export function sameText(left: string, right: string, budget: Budget): boolean {
  // No character comes apart into more than four.
  if (left.length > 4 * right.length || right.length > 4 * left.length) return false;
  return composed(left, budget) === composed(right, budget);
}
