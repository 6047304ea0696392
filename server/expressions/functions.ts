import { composed } from "./accents.ts";
import type { Budget } from "./budget.ts";
import { listed } from "./operators.ts";
import { type Matcher, matchesPattern } from "./regex.ts";
import { type Operation, standardFunction, standardOperation } from "./standard-library.ts";
import { Failure, isMap, keysOf, noOverload, type Result, TypeName, typeOf, type Value, XmlNodes } from "./values.ts";
import { textIfXml, xmlLike } from "./xml-values.ts";

/** Answers `undefined` when the operands are of the wrong types. */
type Overload = (operands: Value[], budget: Budget) => Result | undefined;

function isText(value: unknown): value is string {
  return typeof value === "string";
}

function onTwoTexts(operation: (text: string, other: string, budget: Budget) => Result): Overload {
  return ([text, other], budget) =>
    isText(text) && isText(other) ? operation(composed(text, budget), composed(other, budget), budget) : undefined;
}

/** V8's search is linear for up to 250 characters of the text sought, and compares the rest one by one. */
function spendOnSearch(text: string, sought: string, budget: Budget): void {
  budget.spendOnText(text.length * Math.max(1, sought.length - 250));
}

function affix(test: (text: string, affix: string) => boolean): Overload {
  return onTwoTexts((text, other, budget) => {
    budget.spendOnText(other.length);
    return test(text, other);
  });
}

function changeCase(from: number, to: number): Overload {
  return ([text], budget) => {
    if (!isText(text)) return undefined;
    budget.spend(20 + text.length / 2);
    // In UTF-8 no byte of a longer character looks like an ASCII letter.
    const bytes = Buffer.from(text);
    for (let at = 0; at < bytes.length; at++) {
      const letter = (bytes[at] ?? 0) - from;
      if (letter >= 0 && letter < 26) bytes[at] = to + letter;
    }
    return bytes.toString();
  };
}

function size([value]: Value[], budget: Budget): Result | undefined {
  if (value === undefined) return undefined;
  if (value instanceof XmlNodes) return BigInt(value.nodes.length);
  if (Array.isArray(value) || value instanceof Uint8Array) return BigInt(value.length);
  if (isMap(value)) return BigInt(keysOf(value, budget).length);
  if (!isText(value)) return undefined;
  budget.spendOnText(value.length * 2);
  let characters = value.length;
  for (let at = 0; at < value.length; at++) if ((value.charCodeAt(at) & 0xfc00) === 0xdc00) characters--;
  return BigInt(characters);
}

/** At most `limit` pieces, the last of which holds the rest. A negative limit is none. */
function pieces(text: string, separator: string, limit: number, budget: Budget): string[] {
  spendOnSearch(text, separator, budget);
  const all = separator === "" ? [...text] : text.split(separator);
  budget.spend(all.length * 2);
  if (limit < 0 || limit >= all.length) return all;
  return limit === 0 ? [] : [...all.slice(0, limit - 1), all.slice(limit - 1).join(separator)];
}

/** Paid for before it is built, since the result can be far larger than its parts. */
function joined(texts: string[], separator: string, budget: Budget): string {
  budget.spendOnText(texts.reduce((length, text) => length + text.length + separator.length + 8, 0));
  return texts.join(separator);
}

const standardNegate = standardOperation("-", "-a");

const ownFunctions: Record<string, Overload> = {
  size,
  dyn: ([value]) => value,
  type: ([value = null]) => new TypeName(typeOf(value)),
  "!_": ([value = null], budget) => {
    const flag = xmlLike(value, true, budget);
    if (flag instanceof Failure) return flag;
    return typeof flag === "boolean" ? !flag : undefined;
  },
  "-_": ([value = null], budget) => {
    const number = xmlLike(value, 0, budget);
    if (number instanceof Failure) return number;
    return typeof number === "number" ? -number : standardNegate([number], budget);
  },
  contains: onTwoTexts((text, sought, budget) => {
    spendOnSearch(text, sought, budget);
    return text.includes(sought);
  }),
  startsWith: affix((text, start) => text.startsWith(start)),
  endsWith: affix((text, end) => text.endsWith(end)),
  matches: onTwoTexts(matchesPattern),
  lowerAscii: changeCase(65, 97),
  upperAscii: changeCase(97, 65),
  split: ([text, separator, limit = -1n], budget) =>
    isText(text) && isText(separator) && typeof limit === "bigint"
      ? pieces(text, separator, Number(limit), budget)
      : undefined,
  replace: ([text, sought, replacement, limit = -1n], budget) =>
    isText(text) && isText(sought) && isText(replacement) && typeof limit === "bigint"
      ? joined(pieces(text, sought, limit < 0n ? -1 : Number(limit) + 1, budget), replacement, budget)
      : undefined,
  join: ([list = null, separator = ""], budget) => {
    const items = listed(list, budget);
    if (!Array.isArray(items) || !isText(separator)) return undefined;
    budget.spend(items.length);
    const texts = items.map(textIfXml);
    return texts.every(isText) ? joined(texts, separator, budget) : undefined;
  },
};

/** These see XML as elements. All others see its text. */
const takesElements = new Set(["size", "dyn", "type", "join", "!_", "-_"]);
const stepsPerNumberFormat = 10_000;

/** What a library function costs beyond reading its operands once. */
function surcharge(name: string, [first, second]: Value[]): number {
  // Each time zone and each formatted number builds an `Intl` formatter.
  if (name.startsWith("get") && second !== undefined) return stepsPerNumberFormat;
  if (!isText(first)) return 0;
  if (name === "format" && Array.isArray(second)) return first.length * 4 + second.length * stepsPerNumberFormat;
  if (/indexOf$/i.test(name) && isText(second)) return (first.length * second.length) / 64;
  return name === "uint" || name === "duration" ? first.length ** 2 / 16 : 0;
}

export function findFunction(name: string, isMethod: boolean, operandCount: number): Operation {
  const standard = standardFunction(name, isMethod, operandCount);
  const overload: Overload =
    ownFunctions[name] ??
    ((operands, budget): Result => {
      budget.spend(surcharge(name, operands));
      return standard(operands, budget);
    });
  const keepsXml = takesElements.has(name);
  // A whole JSON number serves where CEL wants an int: as a position, a count or a time.
  const firstInteger = name === "timestamp" || name === "duration" ? 0 : 1;
  return (operands, budget) => {
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index] ?? null;
      const value = keepsXml ? operand : textIfXml(operand);
      if (value instanceof Failure) return value;
      operands[index] = index >= firstInteger && Number.isInteger(value) ? BigInt(Number(value)) : value;
    }
    const result = overload(operands, budget);
    return result === undefined ? noOverload(name, operands) : result;
  };
}

export function matchesConstant(matcher: Matcher): Operation {
  return (operands, budget) => {
    const text = textIfXml(operands[0] ?? null);
    if (text instanceof Failure) return text;
    return isText(text) ? matcher(composed(text, budget), budget) : noOverload("matches", operands);
  };
}
