import { distance } from "fastest-levenshtein";

/** The names that a person who typed `name` may have meant, nearest first. */
export function nearNames(name: string, candidates: Iterable<string>): string[] {
  const typed = name.toLowerCase();
  const reach = Math.min(3, Math.ceil(name.length / 3));
  return [...candidates]
    .filter((candidate) => Math.abs(candidate.length - name.length) <= reach)
    .map((candidate) => ({ candidate, apart: distance(typed, candidate.toLowerCase()) }))
    .filter(({ apart }) => apart <= reach)
    .sort((a, b) => a.apart - b.apart)
    .slice(0, 3)
    .map(({ candidate }) => candidate);
}

/** A sentence to append to "not found", or nothing. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const near = nearNames(name, candidates);
  return near.length > 0 ? ` Did you mean ${near.map((candidate) => `"${candidate}"`).join(" or ")}?` : "";
}

/** Finds what `didYouMean` has added. PostgreSQL reads it the same way. */
export const NEAR_NAMES = / Did you mean "[^?]*"[?]/g;

/** For text that is stored, or shown to someone who may not see the other names. */
export function withoutNearNames(text: string): string {
  return text.replace(NEAR_NAMES, "");
}
