import { Composer, CST, isAlias, isMap, isNode, isScalar, isSeq, Lexer, LineCounter, type Node, Parser } from "yaml";
import { FileError } from "./file-error.ts";
import { pastingSlip, pitfallOf, syntaxCause } from "./yaml-pitfalls.ts";

/** An export of the 100,000 objects that a tenant may have by default fits, at 80 characters each. */
export const MOST_CHARACTERS = 8 * 2 ** 20;
/** A line such as `journal: true` is 8 tokens. Each costs memory, which the limit on characters bounds too loosely. */
const MOST_TOKENS = 3_000_000;
/** A key, an item or a collection takes up to a kilobyte to read, however few characters spell it. */
const MOST_ENTRIES = 450_000;
const MOST_DEPTH = 32;
/** What aliases may add, counting each value as 8 and text by its length. */
const MOST_EXPANSION = 4 * MOST_CHARACTERS;
const VALUE_WEIGHT = 8;

export type Path = readonly PropertyKey[];

export interface YamlFile {
  value: unknown;
  /** Of the value at the path, or else of the nearest one that encloses it. */
  lineOf(path: Path): number;
}

function refuse(line: number, message: string): never {
  throw new FileError(message, line);
}

function entriesIn(lexeme: string): number {
  if (lexeme === "---" || lexeme === "...") return 100;
  if (lexeme === "[" || lexeme === "{") return 2;
  return /^(?:[-?:,]$|["'*])/.test(lexeme) ? 1 : 0;
}

/** Before parsing, so that a refusal is quick and takes no memory. */
function refuseTooMuch(text: string): void {
  let [tokens, entries] = [0, 0];
  for (const lexeme of new Lexer().lex(text)) {
    entries += entriesIn(lexeme);
    const over =
      ++tokens > MOST_TOKENS
        ? `${MOST_TOKENS} tokens`
        : entries > MOST_ENTRIES && `${MOST_ENTRIES} keys, items and quoted texts`;
    if (over) throw new FileError(`The file has more than ${over}. Split it.`);
  }
}

function tokensOf(text: string, lines: LineCounter): CST.Token[] {
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    // The stack begins with the document.
    if (CST.isCollection(parser.stack[MOST_DEPTH + 1]))
      refuse(lines.lineStarts.length, `nested more than ${MOST_DEPTH} deep.`);
    if (tokens.at(-1)?.type === "error") break;
  }
  return [...tokens, ...parser.end()];
}

/** The library's own `toJS` and its check for repeated keys are quadratic, and they lose the lines. */
class Values {
  readonly places = new WeakMap<object, Map<PropertyKey, number>>();
  readonly #anchors = new Map<string, { value: unknown; weight: number }>();
  readonly #lines: LineCounter;
  readonly #text: string;
  #weight = 0;
  #expansion = 0;

  constructor(text: string, lines: LineCounter) {
    this.#text = text;
    this.#lines = lines;
  }

  /** `key` is the one that the node, or the list that holds it, is the value of. */
  of(node: unknown, key = ""): unknown {
    if (isAlias(node)) {
      const anchor = this.#anchors.get(node.source);
      if (!anchor) refuse(this.#lineOf(node), `no anchor &${node.source} is complete before this alias.`);
      this.#weight += anchor.weight;
      this.#expansion += anchor.weight;
      if (this.#expansion > MOST_EXPANSION) refuse(this.#lineOf(node), "aliases make the file too large. Use fewer.");
      return anchor.value;
    }
    const pitfall = isNode(node) && pitfallOf(node, key, this.#text);
    if (pitfall) refuse(this.#lineOf(node), pitfall);
    const before = this.#weight;
    const value = this.#convert(node, key);
    this.#weight += VALUE_WEIGHT + (typeof value === "string" ? value.length : 0);
    const anchor = (node as Node | null)?.anchor;
    if (anchor) this.#anchors.set(anchor, { value, weight: this.#weight - before });
    return value;
  }

  #convert(node: unknown, owner: string): unknown {
    if (isScalar(node)) return node.value;
    if (isSeq(node)) {
      const items = node.items.map((item) => this.of(item, owner));
      this.places.set(items, new Map(node.items.map((item, index) => [index, this.#lineOf(item)])));
      return items;
    }
    if (!isMap(node)) return null;
    const places = new Map<string, number>();
    const merged: [string, unknown][][] = [];
    const own: [string, unknown][] = [];
    for (const pair of node.items) {
      const line = this.#lineOf(pair.key ?? node);
      if (!isScalar(pair.key)) refuse(line, "a key must be plain text. Put a value that starts with { or [ in quotes.");
      const key = pair.key.source ?? String(pair.key.value);
      if (places.has(key)) refuse(line, `"${key}" is given twice. The first is on line ${places.get(key)}.`);
      places.set(key, line);
      const value = this.of(pair.value, owner === "headers" ? "" : key);
      if (key !== "<<") own.push([key, value]);
      else for (const source of [value].flat().reverse()) merged.push(this.#entries(source, line));
    }
    const map = Object.fromEntries([...merged.flat(), ...own]);
    this.places.set(map, places);
    return map;
  }

  #entries(source: unknown, line: number): [string, unknown][] {
    if (typeof source !== "object" || !source || Array.isArray(source)) refuse(line, "<< can merge only maps.");
    return Object.entries(source);
  }

  #lineOf(node: unknown): number {
    return this.#lines.linePos((node as Node | null)?.range?.[0] ?? 0).line;
  }
}

/** Only the first problem is told, and the library would keep an error, with its stack, for each of a million. */
function composerOfOneProblem(): Composer {
  const composer = new Composer({ uniqueKeys: false, resolveKnownTags: false, schema: "core" });
  const hooks = composer as unknown as { onError(...problem: unknown[]): void };
  const { onError } = hooks;
  let problems = 0;
  hooks.onError = (...problem) => void (problems++ === 0 && onError(...problem));
  return composer;
}

/** Throws a `FileError` for what is not YAML, is too large, or would not be read as its writer meant it. */
export function readYaml(given: string): YamlFile {
  // YAML counts a lone CR as a line break, and the library does not.
  const text = given.replace(/\r\n?/g, "\n");
  if (text.includes("\0"))
    throw new FileError("The file holds NUL characters. Save it as UTF-8, or UTF-16 with a byte order mark.");
  refuseTooMuch(text);
  const lines = new LineCounter();
  const documents = [...composerOfOneProblem().compose(tokensOf(text, lines), true, text.length)];
  const [problem] = documents.flatMap(({ errors, warnings }) => [...errors, ...warnings]);
  if (problem) {
    const { line } = lines.linePos(problem.pos[0]);
    const slip = pastingSlip(text.slice(0, lines.lineStarts[line]));
    if (slip) refuse(lines.linePos(slip.at).line, slip.cause);
    refuse(line, syntaxCause(problem, text.slice(lines.lineStarts[line - 1], lines.lineStarts[line])));
  }
  const [document, second] = documents.filter(({ contents }) => !isScalar(contents) || contents.value !== null);
  if (second) refuse(lines.linePos(second.range[0]).line, "a second YAML document begins. Put everything in one.");
  const values = new Values(text, lines);
  const value = values.of(document?.contents);
  const lineOf = (path: Path): number => {
    let line = 1;
    let at = value;
    for (const key of path) {
      if (typeof at !== "object" || !at) break;
      line = values.places.get(at)?.get(key) ?? line;
      at = (at as Record<PropertyKey, unknown>)[key];
    }
    return line;
  };
  return { value, lineOf };
}
