import { matchesGlob } from "../../identity/tenants/grants.ts";

/**
 * In a pattern, `*` stands for any text. Between slashes, as in IBM MQ and MQTT, `+` stands for one level and `#` for
 * any number of levels.
 */
const LEVEL_WILDCARD = /(?<=^|\/)[+#](?=$|\/)/;
const ANY_WILDCARD = new RegExp(`\\*|${LEVEL_WILDCARD.source}`);

/** When a level does not fit, the latest `#` takes one more level. Earlier ones are never tried again. */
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

/** An empty list of patterns matches every label. */
export function wantsLabel(patterns: readonly string[], label: string): boolean {
  return patterns.length === 0 || patterns.some((pattern) => matches(pattern, label));
}

/**
 * A pattern's key in the index of subscriptions: the whole pattern if it has no wildcard, or else the text up to the
 * last dot or slash before its first wildcard.
 */
export function keyOfPattern(pattern: string): string {
  const wildcard = pattern.search(ANY_WILDCARD);
  if (wildcard < 0) return `=${pattern}`;
  return `<${pattern.slice(0, Math.max(pattern.lastIndexOf(".", wildcard), pattern.lastIndexOf("/", wildcard)) + 1)}`;
}

/** Every index key under which a pattern that matches this label could be listed. */
export function keysOfLabel(label: string): string[] {
  // "a/#" also matches "a".
  const keys = [`=${label}`, "<", `<${label}/`];
  for (let at = 0; at < label.length; at++)
    if (label[at] === "." || label[at] === "/") keys.push(`<${label.slice(0, at + 1)}`);
  return keys;
}
