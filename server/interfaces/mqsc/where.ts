import { CommandError, type Parameter } from "./command.ts";

/** A final `*` stands for anything. */
export function matchesGeneric(pattern: string, value: string): boolean {
  return pattern.endsWith("*") ? value.startsWith(pattern.slice(0, -1)) : value === pattern;
}

function compare(a: string, b: string): number {
  return /^\d+$/.test(a) && /^\d+$/.test(b) ? Number(a) - Number(b) : Number(a > b) - Number(a < b);
}

const OPERATORS = new Map<string, (actual: string, wanted: string) => boolean>([
  ["EQ", (actual, wanted) => compare(actual, wanted) === 0],
  ["NE", (actual, wanted) => compare(actual, wanted) !== 0],
  ["LT", (actual, wanted) => compare(actual, wanted) < 0],
  ["LE", (actual, wanted) => compare(actual, wanted) <= 0],
  ["GT", (actual, wanted) => compare(actual, wanted) > 0],
  ["GE", (actual, wanted) => compare(actual, wanted) >= 0],
  ["LK", (actual, wanted) => matchesGeneric(wanted, actual)],
  ["NL", (actual, wanted) => !matchesGeneric(wanted, actual)],
]);

export interface Filter {
  keyword: string;
  holds(actual: string): boolean;
}

export function readWhere(parameter: Parameter): Filter {
  const [keyword = "", operator = "", wanted, extra] = parameter.values ?? [];
  const test = OPERATORS.get(operator);
  if (!test || wanted === undefined || extra !== undefined) {
    const operators = [...OPERATORS.keys()].join(", ");
    throw new CommandError(parameter, `WHERE takes an attribute, an operator (${operators}) and a value.`);
  }
  return { keyword, holds: (actual) => test(actual, wanted.trimEnd()) };
}
