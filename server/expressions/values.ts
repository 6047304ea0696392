import { type CelUint, celType, isCelUint } from "@bufbuild/cel";
import type { ReflectMessage } from "@bufbuild/protobuf/reflect";
import type { Budget } from "./budget.ts";

/**
 * What `JSON.parse` returns is already a value, so a body is never converted or wrapped.
 * A `number` is CEL's double, a `bigint` its int, and a `ReflectMessage` a timestamp or a duration.
 */
export type Value = Scalar | TypeName | Value[] | JsonObject | MapLiteral | XmlNodes;
export type Scalar = null | boolean | number | bigint | string | Uint8Array | CelUint | ReflectMessage;
export type Result = Value | Failure;

export interface JsonObject {
  [key: string]: Value;
}

/** Not an `Error`: an absent field is an everyday outcome, and a stack trace costs more than a whole rule. */
export class Failure {
  readonly kind: "absent" | "error";
  readonly message: string;

  constructor(kind: "absent" | "error", message: string) {
    this.kind = kind;
    this.message = message;
  }
}

export function failed(message: string): Failure {
  return new Failure("error", message);
}

export class TypeName {
  readonly name: string;

  constructor(name: string) {
    this.name = name;
  }
}

/** Entries are filed under `mapKey`, and keep the key as it was written. */
export class MapLiteral extends Map<unknown, [key: Value, value: Value]> {}

export interface XmlNode {
  text: string;
  /** Child elements by local name, and attributes by `@` and local name. */
  readonly members: Map<string, XmlNodes> | undefined;
}

/** Every element of one name under a parent, so that one element and many are read the same way. */
export class XmlNodes {
  readonly name: string;
  readonly nodes: XmlNode[];

  constructor(name: string, nodes: XmlNode[]) {
    this.name = name;
    this.nodes = nodes;
  }
}

export function isJsonObject(value: unknown): value is JsonObject {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

export function isMap(value: Value): value is JsonObject | MapLiteral {
  return isJsonObject(value) || value instanceof MapLiteral;
}

export function isScalar(value: Value): value is Scalar {
  return !(Array.isArray(value) || isMap(value) || value instanceof XmlNodes || value instanceof TypeName);
}

export function numberOf(value: Value): number | bigint | undefined {
  if (typeof value === "number" || typeof value === "bigint") return value;
  return isCelUint(value) ? value.value : undefined;
}

/** `1`, `1u` and `1.0` are the same key. */
export function mapKey(key: Value): unknown {
  return typeof key === "number" && Number.isInteger(key) ? BigInt(key) : (numberOf(key) ?? key);
}

export function lookUp(map: JsonObject | MapLiteral, key: Value): Value | undefined {
  if (map instanceof MapLiteral) return map.get(mapKey(key))?.[1];
  return typeof key === "string" && Object.hasOwn(map, key) ? map[key] : undefined;
}

/** V8 sorts the keys of a large object each time they are listed. */
const stepsPerKey = 16;

export function keysOf(map: JsonObject | MapLiteral, budget: Budget): Value[] {
  const keys = map instanceof MapLiteral ? Array.from(map.values(), ([key]) => key) : Object.keys(map);
  budget.spend(keys.length * stepsPerKey);
  return keys;
}

export function typeOf(value: Value): string {
  if (isScalar(value)) return celType(value).name;
  if (Array.isArray(value)) return "list";
  if (value instanceof XmlNodes) return "xml";
  return value instanceof TypeName ? "type" : "map";
}

export function noOverload(name: string, operands: readonly Value[]): Failure {
  const shown = name.replace(/^[_@]|_$/g, "");
  const types = operands.map((operand) => (operand === null ? "null" : typeOf(operand)));
  const mixed = types.includes("string") && (types.includes("int") || types.includes("double"));
  const advice = mixed ? ". Convert with double(…) or string(…)" : "";
  return failed(`${shown} cannot be applied to ${types.join(" and ")}${advice}`);
}
