import { matchesGlob } from "../../identity/tenants/grants.ts";

/**
 * In a pattern, `*` stands for any text. Between slashes, as in IBM MQ and MQTT, `+` stands for one level and `#` for
 * any number of levels.
 */
const LEVEL_WILDCARD = /(?<=^|\/)[+#](?=$|\/)/;
const ANY_WILDCARD = new RegExp(`\\*|${LEVEL_WILDCARD.source}`);

/** A level that does not fit makes the latest `#` take one more, so there is no deeper backtracking. */
function matchesLevels(wanted: string[], levels: string[]): boolean {
  let [at, afterHash, takenUpTo] = [0, -1, 0];
  for (let level = 0; level < levels.length; ) {
    const part = wanted[at];
    if (part === "#") [afterHash, takenUpTo] = [++at, level];
    else if (part === "+" || (part !== undefined && matchesGlob(part, levels[level] as string)))
      [at, level] = [at + 1, level + 1];
    else if (afterHash < 0) return false;
    else [at, level] = [afterHash, ++takenUpTo];
  }
  return wanted.slice(at).every((part) => part === "#");
}

function matches(pattern: string, label: string): boolean {
  if (pattern === label) return true;
  return LEVEL_WILDCARD.test(pattern)
    ? matchesLevels(pattern.split("/"), label.split("/"))
    : matchesGlob(pattern, label);
}

/** No patterns want every label. */
export function wantsLabel(patterns: readonly string[], label: string): boolean {
  return patterns.length === 0 || patterns.some((pattern) => matches(pattern, label));
}

/** What a pattern is filed under: itself, or the text before its first wildcard as far as the last dot or slash. */
export function keyOfPattern(pattern: string): string {
  const wildcard = pattern.search(ANY_WILDCARD);
  if (wildcard < 0) return `=${pattern}`;
  return `<${pattern.slice(0, Math.max(pattern.lastIndexOf(".", wildcard), pattern.lastIndexOf("/", wildcard)) + 1)}`;
}

/** Every key that a pattern which matches this label can be filed under. */
export function keysOfLabel(label: string): string[] {
  // "a/#" also matches "a".
  const keys = [`=${label}`, "<", `<${label}/`];
  for (let at = 0; at < label.length; at++)
    if (label[at] === "." || label[at] === "/") keys.push(`<${label.slice(0, at + 1)}`);
  return keys;
}
