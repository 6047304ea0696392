import { SaxesParser } from "saxes";
import { LimitExceeded } from "./budget.ts";
import { maxBodyNesting } from "./read-json.ts";
import { Failure, failed, type Result, type XmlNode, XmlNodes } from "./values.ts";

/**
 * An element or an attribute. A rule looks into few of them, so each is one small object until it does. With a map for
 * each, collecting the garbage of a large body takes a second core for half as long as the parsing takes the first.
 */
class Part implements XmlNode {
  readonly #name: string;
  text: string;
  readonly #previous: Part | undefined;
  #last: Part | undefined;
  #members: XmlNode["members"];

  constructor(parent: Part | undefined, name: string, text = "") {
    this.#name = name;
    this.text = text;
    if (!parent) return;
    this.#previous = parent.#last;
    parent.#last = this;
  }

  get members(): XmlNode["members"] {
    if (this.#members || !this.#last) return this.#members;
    const parts: Part[] = [];
    for (let part: Part | undefined = this.#last; part; part = part.#previous) parts.push(part);
    const byName = Map.groupBy(parts.reverse(), (part) => part.#name);
    this.#members = new Map();
    for (const [name, nodes] of byName) this.#members.set(name, new XmlNodes(name, nodes));
    return this.#members;
  }
}

/** The parser skips a DTD: it fetches nothing, and a reference to an entity declared there is not well-formed. */
export function readXml(text: string): Result {
  const source = text.trimStart();
  if (!source.startsWith("<")) return new Failure("absent", "xml (the body is not XML)");

  const document = new Part(undefined, "");
  const parents: Part[] = [];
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
    current = new Part(current, localName(name));
    for (const key in attributes) {
      if (key !== "xmlns" && !key.startsWith("xmlns:")) new Part(current, `@${localName(key)}`, attributes[key]);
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
