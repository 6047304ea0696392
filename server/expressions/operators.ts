import { sameText } from "./accents.ts";
import type { Budget } from "./budget.ts";
import { standardOperation } from "./standard-library.ts";
import {
  Failure,
  isMap,
  isScalar,
  keysOf,
  lookUp,
  noOverload,
  numberOf,
  type Result,
  TypeName,
  typeOf,
  type Value,
  XmlNodes,
} from "./values.ts";
import { xmlItems, xmlLike } from "./xml-values.ts";

export type Operator = (left: Value, right: Value, budget: Budget) => Result;

function isPlainNumber(value: Value): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}

/** Applies an operator to operands of which one or both are XML. `both` is what two XML operands are read like. */
function onXml(operator: Operator, left: Value, right: Value, both: Value, budget: Budget): Result {
  const a = xmlLike(left, right instanceof XmlNodes ? both : right, budget);
  const b = xmlLike(right, left instanceof XmlNodes ? both : left, budget);
  if (a instanceof Failure) return a;
  return b instanceof Failure ? b : operator(a, b, budget);
}

const standardEquals = standardOperation("==", "a == b");

function equals(left: Value, right: Value, budget: Budget): Result {
  if (typeof left === "string" && typeof right === "string") return sameText(left, right, budget);
  if (left instanceof XmlNodes || right instanceof XmlNodes) {
    if (Array.isArray(left) || Array.isArray(right)) return equals(listed(left, budget), listed(right, budget), budget);
    return onXml(equals, left, right, "", budget);
  }
  const a = numberOf(left);
  const b = numberOf(right);
  if (a !== undefined && b !== undefined) return a <= b && a >= b;
  if (typeof left !== "object" || typeof right !== "object" || left === null || right === null) return left === right;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && allEqual(left, (index) => right[index], budget);
  }
  if (isMap(left) && isMap(right)) {
    const keys = keysOf(left, budget);
    if (keys.length !== keysOf(right, budget).length) return false;
    const values = keys.map((key) => lookUp(left, key) ?? null);
    return allEqual(values, (index) => lookUp(right, keys[index] ?? null), budget);
  }
  if (left instanceof TypeName && right instanceof TypeName) return left.name === right.name;
  return isScalar(left) && isScalar(right) && standardEquals([left, right], budget);
}

function allEqual(values: Value[], counterpart: (index: number) => Value | undefined, budget: Budget): Result {
  for (let index = 0; index < values.length; index++) {
    budget.spend(3);
    const other = counterpart(index);
    const same = other !== undefined && equals(values[index] ?? null, other, budget);
    if (same !== true) return same;
  }
  return true;
}

export function listed(value: Value, budget: Budget): Value {
  return value instanceof XmlNodes ? xmlItems(value, budget) : value;
}

function isIn(item: Value, container: Value, budget: Budget): Result {
  if (isMap(container)) {
    const key = xmlLike(item, "", budget);
    if (typeof key === "string") budget.spendOnText(key.length);
    return key instanceof Failure ? key : lookUp(container, key) !== undefined;
  }
  const list = listed(container, budget);
  if (!Array.isArray(list)) return noOverload("in", [item, container]);
  for (const candidate of list) {
    budget.spend(3);
    const same = equals(item, candidate, budget);
    if (same !== false) return same;
  }
  return false;
}

type Ordered = number | bigint | string;

function comparison(symbol: string, holds: (left: Ordered, right: Ordered) => boolean): Operator {
  const standard = standardOperation(symbol, `a ${symbol} b`);
  return function compare(left, right, budget): Result {
    if (isPlainNumber(left) && isPlainNumber(right)) return holds(left, right);
    if (typeof left === "string" && typeof right === "string") {
      budget.spendOnText(Math.min(left.length, right.length));
      return holds(left, right);
    }
    if (left instanceof XmlNodes || right instanceof XmlNodes) return onXml(compare, left, right, 0, budget);
    return standard([left, right], budget);
  };
}

function isWhole(value: number | bigint): boolean {
  return typeof value === "bigint" || Number.isSafeInteger(value);
}

/** Ints and doubles mix, unlike in standard CEL, since JSON does not tell `12` from `12.0`. */
function arithmetic(
  symbol: string,
  onDoubles: (left: number, right: number) => number,
  onIntegers: (left: bigint, right: bigint) => bigint | undefined,
): Operator {
  const standard = standardOperation(symbol, `a ${symbol} b`);
  return function calculate(left, right, budget): Result {
    if (left instanceof XmlNodes || right instanceof XmlNodes) return onXml(calculate, left, right, 0, budget);
    if (!isPlainNumber(left) || !isPlainNumber(right)) {
      return (symbol === "+" ? concatenate(left, right, budget) : undefined) ?? standard([left, right], budget);
    }
    if (typeof left === "number" || typeof right === "number") {
      const rounded = onDoubles(Number(left), Number(right));
      const fitsDouble = Math.max(Math.abs(rounded), Math.abs(Number(left)), Math.abs(Number(right))) < 2 ** 53;
      if (fitsDouble || symbol === "/" || !isWhole(left) || !isWhole(right)) return rounded;
    }
    budget.spend(4);
    const exact = onIntegers(BigInt(left), BigInt(right));
    if (exact !== undefined && BigInt.asIntN(64, exact) === exact) return exact;
    return standard([BigInt(left), BigInt(right)], budget);
  };
}

function concatenate(left: Value, right: Value, budget: Budget): Value | undefined {
  if (typeof left === "string" && typeof right === "string") {
    budget.spendOnText(left.length + right.length);
    return left + right;
  }
  if (!Array.isArray(left) || !Array.isArray(right)) return undefined;
  budget.spend(2 * (left.length + right.length));
  return left.concat(right);
}

export const operators: ReadonlyMap<string, Operator> = new Map<string, Operator>([
  ["_==_", equals],
  [
    "_!=_",
    (left, right, budget): Result => {
      const same = equals(left, right, budget);
      return same instanceof Failure ? same : !same;
    },
  ],
  ["@in", isIn],
  ["_<_", comparison("<", (a, b) => a < b)],
  ["_<=_", comparison("<=", (a, b) => a <= b)],
  ["_>_", comparison(">", (a, b) => a > b)],
  ["_>=_", comparison(">=", (a, b) => a >= b)],
  [
    "_+_",
    arithmetic(
      "+",
      (a, b) => a + b,
      (a, b) => a + b,
    ),
  ],
  [
    "_-_",
    arithmetic(
      "-",
      (a, b) => a - b,
      (a, b) => a - b,
    ),
  ],
  [
    "_*_",
    arithmetic(
      "*",
      (a, b) => a * b,
      (a, b) => a * b,
    ),
  ],
  [
    "_/_",
    arithmetic(
      "/",
      (a, b) => a / b,
      (a, b) => (b === 0n ? undefined : a / b),
    ),
  ],
  [
    "_%_",
    arithmetic(
      "%",
      (a, b) => a % b,
      (a, b) => (b === 0n ? undefined : a % b),
    ),
  ],
]);

export function notBoolean(value: Result): Failure {
  return value instanceof Failure ? value : new Failure("error", `Expected true or false, but got ${typeOf(value)}`);
}
