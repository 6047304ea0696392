import { invalidField } from "../../platform/errors.ts";

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The condition that all of `subject` fits the regular expression. */
export function matching(subject: string, pattern: string): string {
  return `${subject}.matches(${JSON.stringify(`(?s)^${pattern}$`)})`;
}

/** A subscription's topic string as a label pattern, with a condition where that alone would let too much through. */
export interface Wanted {
  label: string;
  condition?: string;
}

const LEVELS = new Map([
  ["#", "(/[^/]*)*"],
  ["+", "/[^/]*"],
]);

/** WSCHEMA(TOPIC) is as our own patterns, except that `*` is no wildcard. */
export function wantedByLevels(topicString: string): Wanted {
  if (!topicString.includes("*")) return { label: topicString };
  const levels = topicString.split("/").map((level) => LEVELS.get(level) ?? `/${escapePattern(level)}`);
  return { label: topicString, condition: matching('("/" + label)', levels.join("")) };
}

/** WSCHEMA(CHAR): `*` is any text and `?` one character, unless `%` comes before. */
export function wantedByCharacters(topicString: string): Wanted {
  const pattern = topicString.replace(/%.?|./gsu, (part) => {
    if (part === "*" || part === "?") return part === "*" ? ".*" : ".";
    if (!part.startsWith("%")) return escapePattern(part);
    if (/^%[*?%]$/.test(part)) return escapePattern(part.slice(1));
    throw invalidField("topicString", "with WSCHEMA(CHAR), % must be followed by *, ? or %.");
  });
  return { label: topicString.replace(/[*?%+#].*/s, "*"), condition: matching("label", pattern) };
}
