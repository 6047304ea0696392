import { toJson } from "@bufbuild/protobuf";
import { isReflectMessage } from "@bufbuild/protobuf/reflect";
import { LimitExceeded } from "./budget.ts";
import { isJsonObject, MapLiteral, numberOf, TypeName, type Value, type XmlNode, XmlNodes } from "./values.ts";

/** The text of a value that JSON writes as a string. Bytes are Base64. */
function stringOf(value: Value): string | undefined {
  if (typeof value === "string") return value;
  if (value instanceof Uint8Array) return Buffer.from(value).toString("base64");
  if (value instanceof TypeName) return value.name;
  if (isJsonObject(value) || !isReflectMessage(value)) return undefined;
  return String(toJson(value.desc, value.message));
}

/** A value as it reads among other text. Null is nothing, and lists and maps are JSON. */
export function writeText(value: Value, limit: number): string {
  if (value === null) return "";
  return stringOf(value) ?? numberOf(value)?.toString() ?? writeJson(value, limit);
}

/** Stops soon after `limit` characters, so a result that is longer than the limit may be incomplete. */
export function writeJson(root: Value, limit: number): string {
  let json = "";

  function writeEach<Item>(brackets: string, items: Iterable<Item>, writeItem: (item: Item) => void): void {
    let separator = "";
    json += brackets[0];
    for (const item of items) {
      if (json.length > limit) return;
      json += separator;
      separator = ",";
      writeItem(item);
    }
    json += brackets[1];
  }

  function writeEntry([key, value]: [Value, Value]): void {
    write(writeText(key, limit));
    json += ":";
    write(value);
  }

  function writeElement({ text, members }: XmlNode): void {
    if (members) writeEach<[Value, Value]>("{}", text ? [...members, ["#text", text]] : members, writeEntry);
    else write(text);
  }

  function write(value: Value): void {
    if (Array.isArray(value)) writeEach("[]", value, write);
    else if (value instanceof MapLiteral) writeEach("{}", value.values(), writeEntry);
    else if (isJsonObject(value)) writeEach("{}", Object.entries(value), writeEntry);
    else if (!(value instanceof XmlNodes)) json += scalarJson(value, limit);
    else if (value.nodes.length === 1 && value.nodes[0]) writeElement(value.nodes[0]);
    else writeEach("[]", value.nodes, writeElement);
  }

  write(root);
  return json;
}

function scalarJson(value: Value, limit: number): string {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new LimitExceeded(`${value} cannot be written as JSON`);
  }
  const text = stringOf(value);
  return text === undefined ? String(numberOf(value) ?? value) : JSON.stringify(text.slice(0, limit));
}
