import { REPLACEMENT } from "../../../expressions/body.ts";
import { itemName, MAP_KEYS } from "./query-names.ts";

/** A parser would turn a bare carriage return into a line feed. */
const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#xD;" };
/** Those characters, and the ones that XML has no spelling for, which would make the whole answer unreadable. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const SPECIAL = /[&<>"\x00-\x08\x0b-\x1f\ufffe\uffff]/g;

function element(action: string, name: string, value: unknown): string {
  const content =
    typeof value === "object" && value !== null
      ? members(action, value)
      : `${value}`.replace(SPECIAL, (character) => ESCAPES[character] ?? REPLACEMENT);
  return content || typeof value === "string" ? `<${name}>${content}</${name}>` : `<${name}/>`;
}

/** An output's members as the Query protocol has them. */
export function members(action: string, output: object): string {
  let xml = "";
  for (const [member, value] of Object.entries(output)) {
    if (value === undefined || value === null) continue;
    const keyName = MAP_KEYS[member];
    const items: unknown = keyName
      ? Object.entries(value).flatMap(([key, Value]) => (Value === undefined ? [] : { [keyName]: key, Value }))
      : value;
    if (!Array.isArray(items)) xml += element(action, member, value);
    else for (const item of items) xml += element(action, itemName(action, member), item);
  }
  return xml;
}
