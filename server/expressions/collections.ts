import type { Budget } from "./budget.ts";
import type { Evaluation, Program } from "./evaluation.ts";
import {
  Failure,
  failed,
  isJsonObject,
  isMap,
  lookUp,
  MapLiteral,
  mapKey,
  noOverload,
  numberOf,
  type Result,
  typeOf,
  type Value,
  XmlNodes,
} from "./values.ts";
import { textIfXml, xmlMember } from "./xml-values.ts";

export function evaluateAll(programs: Program[], evaluation: Evaluation): Value[] | Failure {
  const values: Value[] = [];
  for (const program of programs) {
    const value = program(evaluation);
    if (value instanceof Failure) return value;
    values.push(value);
  }
  return values;
}

/** `undefined` when the container has no such member, which is also so when it is no container. */
export function memberOf(container: Value, key: Value, budget: Budget): Result | undefined {
  if (typeof key === "string") {
    if (key.length > 64) budget.spendOnText(key.length);
    if (isJsonObject(container)) return Object.hasOwn(container, key) ? container[key] : undefined;
    if (container instanceof XmlNodes) return xmlMember(container, key, budget);
  }
  const plainKey = textIfXml(key);
  if (plainKey instanceof Failure) return plainKey;
  if (isMap(container)) return lookUp(container, plainKey);
  if (typeof key === "string") return undefined;
  const position = Number(numberOf(key));
  if (!Number.isInteger(position)) return noOverload("[]", [container, key]);
  if (Array.isArray(container)) return container[position];
  if (!(container instanceof XmlNodes)) return undefined;
  const node = container.nodes[position];
  return node && new XmlNodes(container.name, [node]);
}

export function mapLiteral(entries: Program[][]): Program {
  return (evaluation) => {
    const map = new MapLiteral();
    evaluation.spend(10 + 10 * entries.length);
    for (const entry of entries) {
      const pair = evaluateAll(entry, evaluation);
      if (pair instanceof Failure) return pair;
      const key = textIfXml(pair[0] ?? null);
      if (key instanceof Failure) return key;
      const type = typeOf(key);
      if (!["string", "int", "uint", "bool"].includes(type)) return failed(`A map's key cannot be of type ${type}`);
      if (typeof key === "string") evaluation.spendOnText(key.length);
      if (map.has(mapKey(key))) return failed("A map has the same key twice");
      map.set(mapKey(key), [key, pair[1] ?? null]);
    }
    return map;
  };
}
