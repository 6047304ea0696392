import { InvalidArgumentError } from "commander";

export function parseNumber(text: string): number {
  if (!/^-?\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError("It must be a number, such as 30 or 0.5.");
  return Number(text);
}

/** Adds NAME=VALUE to the pairs so far. */
export function parsePair(text: string, pairs: Record<string, string> = {}): Record<string, string> {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("It must be NAME=VALUE.");
  return { ...pairs, [text.slice(0, at)]: text.slice(at + 1) };
}

const UNIT_SECONDS = { s: 1, m: 60, h: 3600, d: 86_400 };

/** A time with its zone, or a span such as 2h that is counted back from now. */
export function parseTime(text: string): string {
  const [, count, unit] = /^(\d{1,6})([smhd])$/.exec(text) ?? [];
  const at = count
    ? Date.now() - Number(count) * UNIT_SECONDS[unit as keyof typeof UNIT_SECONDS] * 1000
    : Date.parse(/^\d{4}-\d\d-\d\d[T ].*(Z|[+-]\d\d:?\d\d)$/.test(text) ? text : "");
  if (Number.isNaN(at))
    throw new InvalidArgumentError("It must be a time with its zone, such as 2027-01-31T09:00Z, or 30m, 2h or 7d ago.");
  return new Date(at).toISOString();
}

/** Separated by commas, or given by repeating the option. */
export function parseList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((item) => item.trim())];
}
