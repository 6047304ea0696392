import { SaxesParser } from "saxes";
import { LimitExceeded } from "./budget.ts";
import { maxBodyNesting } from "./read-json.ts";
import { Failure, failed, type Result, type XmlNode, XmlNodes } from "./values.ts";

/** The parser skips a DTD: it fetches nothing, and a reference to an entity declared there is not well-formed. */
export function readXml(text: string): Result {
  const source = text.trimStart();
  if (!source.startsWith("<")) return new Failure("absent", "xml (the body is not XML)");

  const document: XmlNode = { text: "", members: undefined };
  const parents: XmlNode[] = [];
  let current = document;
  const addText = (more: string): void => {
    current.text += more;
  };
  const parser = new SaxesParser();
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("opentag", ({ name, attributes }) => {
    if (parents.push(current) > maxBodyNesting) {
      throw new LimitExceeded(`The XML body is nested more than ${maxBodyNesting} levels deep`);
    }
    current = addMember(current, localName(name), "");
    for (const key in attributes) {
      if (key !== "xmlns" && !key.startsWith("xmlns:")) addMember(current, `@${localName(key)}`, attributes[key] ?? "");
    }
  });
  parser.on("closetag", () => {
    current.text = current.text.trim();
    current = parents.pop() ?? document;
  });

  try {
    parser.write(source).close();
    return new XmlNodes("xml", [document]);
  } catch (error) {
    if (error instanceof LimitExceeded) return failed(error.message);
    const cause = error instanceof Error ? error.message.slice(0, 120) : "";
    return new Failure("absent", `xml (the body is not well-formed XML: ${cause})`);
  }
}

/** Prefixes are the sender's choice, so rules do not depend on them. */
function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

function addMember(parent: XmlNode, name: string, text: string): XmlNode {
  const node: XmlNode = { text, members: undefined };
  parent.members ??= new Map();
  const siblings = parent.members.get(name);
  if (siblings) siblings.nodes.push(node);
  else parent.members.set(name, new XmlNodes(name, [node]));
  return node;
}
