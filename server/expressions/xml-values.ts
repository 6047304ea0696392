import type { Budget } from "./budget.ts";
import { type Failure, failed, numberOf, type Result, type Value, type XmlNode, XmlNodes } from "./values.ts";

const stepsPerNode = 6;

/** A child element, or failing that an attribute, of each of the nodes. */
export function xmlMember({ nodes }: XmlNodes, name: string, budget: Budget): XmlNodes | undefined {
  const memberOf = ({ members }: XmlNode): XmlNodes | undefined => members?.get(name) ?? members?.get(`@${name}`);
  if (nodes.length === 1 && nodes[0]) return memberOf(nodes[0]);
  const found = nodes.flatMap((node) => memberOf(node)?.nodes ?? []);
  budget.spend((nodes.length + found.length) * stepsPerNode);
  return found.length > 0 ? new XmlNodes(name, found) : undefined;
}

export function xmlItems({ name, nodes }: XmlNodes, budget: Budget): XmlNodes[] {
  budget.spend(nodes.length * stepsPerNode);
  return nodes.map((node) => new XmlNodes(name, [node]));
}

/** Taking the first of several would be a silent guess. */
export function xmlText({ name, nodes }: XmlNodes): string | Failure {
  if (nodes.length === 1 && nodes[0]) return nodes[0].text;
  return failed(`"${name}" occurs ${nodes.length} times: choose one with [0], or test each with exists() or all()`);
}

export function textIfXml(value: Value): Result {
  return value instanceof XmlNodes ? xmlText(value) : value;
}

/** XML has no types, so its text is read as the kind of value it meets, where it can be. */
export function xmlLike(value: Value, other: Value, budget: Budget): Result {
  if (!(value instanceof XmlNodes)) return value;
  const text = xmlText(value);
  if (typeof text !== "string") return text;
  budget.spend(stepsPerNode);
  if (typeof other === "boolean") return xmlBooleans.get(text) ?? text;
  return numberOf(other) === undefined ? text : (parseNumber(text) ?? text);
}

const xmlBooleans = new Map([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);

export function parseNumber(text: string): number | bigint | undefined {
  if (text.length > 100 || !/^[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?$/.test(text)) return undefined;
  const number = Number(text);
  return Number.isSafeInteger(number) || /[.eE]/.test(text) ? number : BigInt(text);
}
