import {
  type CelInput,
  CelScalar,
  celEnv,
  celFunc,
  isCelError,
  isCelList,
  objectType,
  parse,
  plan,
} from "@bufbuild/cel";
import { strings } from "@bufbuild/cel/ext";
import { fromJson } from "@bufbuild/protobuf";
import { TimestampSchema } from "@bufbuild/protobuf/wkt";
import type { Budget } from "./budget.ts";
import { failed, isScalar, noOverload, type Result, type Value } from "./values.ts";
import { parseNumber } from "./xml-values.ts";

const { DOUBLE, INT, STRING } = CelScalar;

const environment = celEnv({
  funcs: [
    ...strings,
    // The library reads milliseconds here, and CEL says seconds.
    celFunc("timestamp", [INT], objectType(TimestampSchema), (seconds) =>
      fromJson(TimestampSchema, new Date(Number(seconds) * 1000).toISOString()),
    ),
    // The library answers NaN, which would make a comparison quietly wrong.
    celFunc("double", [STRING], DOUBLE, (text) => {
      if (parseNumber(text.trim()) === undefined && !/^(NaN|-?Infinity)$/.test(text)) {
        throw new Error("double() needs a number such as 12.5");
      }
      return Number(text);
    }),
    // The library reads empty text as 0.
    celFunc("int", [STRING], INT, (text) => {
      const whole = /^\s*[+-]?\d{1,30}\s*$/.test(text) ? BigInt(text) : undefined;
      if (whole === undefined || BigInt.asIntN(64, whole) !== whole) {
        throw new Error("int() needs a whole number that fits 64 bits");
      }
      return whole;
    }),
  ],
});

const stepsPerOperand = 30;
/** The library builds an `Error`, with its stack trace, for each failure. */
const stepsPerFailure = 2000;

export type Operation = (operands: Value[], budget: Budget) => Result;

const operandNames = ["a", "b", "c", "d"];

/**
 * Conversions, time, unsigned integers and the rarer string functions are left to `@bufbuild/cel`.
 * `call` is a CEL expression over the operands `a`, `b`, `c` and `d`.
 */
export function standardOperation(name: string, call: string): Operation {
  let run: ReturnType<typeof plan> | undefined;
  return (operands, budget) => {
    run ??= plan(environment, parse(call));
    const bindings: Record<string, CelInput> = {};
    for (const [index, operand] of operands.entries()) {
      const items = name === "format" && Array.isArray(operand) ? operand : [operand];
      if (!items.every(isScalar)) return noOverload(name, operands);
      for (const item of items) {
        budget.spend(stepsPerOperand);
        if (typeof item === "string" || item instanceof Uint8Array) budget.spendOnText(item.length);
      }
      bindings[operandNames[index] ?? ""] = isScalar(operand) ? operand : items;
    }
    const result = run(bindings);
    if (isCelError(result)) {
      budget.spend(stepsPerFailure);
      return result.message.startsWith("found no matching overload")
        ? noOverload(name, operands)
        : failed(result.message.slice(0, 200));
    }
    return (isCelList(result) ? [...result] : result) as Value;
  };
}

export function standardFunction(name: string, isMethod: boolean, operandCount: number): Operation {
  const operands = operandNames.slice(isMethod ? 1 : 0, operandCount).join();
  return standardOperation(name, `${isMethod ? "a." : ""}${name}(${operands})`);
}
