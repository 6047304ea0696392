export interface Token {
  kind: "name" | "string" | "literal" | "quiet" | "plain";
  text: string;
}

// Deeper levels share one indent, so the output grows in step with the body however it nests.
const deepestIndent = 32;

function newLine(depth: number): string {
  return `\n${"  ".repeat(Math.max(0, Math.min(depth, deepestIndent)))}`;
}

/** Lays out valid JSON by its text alone, so large numbers, key order and repeated keys stay as they were sent. */
export function* jsonTokens(json: string): Generator<Token> {
  let depth = 0;
  for (const [text, quoted, colon] of json.matchAll(
    /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|\{\s*\}|\[\s*\]|[{}[\],]|[^\s{}[\],]+/g,
  )) {
    if (quoted) {
      yield { kind: colon ? "name" : "string", text: quoted };
      if (colon) yield { kind: "plain", text: ": " };
    } else if (text === "{" || text === "[") yield { kind: "plain", text: text + newLine(++depth) };
    else if (text === "}" || text === "]") yield { kind: "plain", text: newLine(--depth) + text };
    else if (text === ",") yield { kind: "plain", text: text + newLine(depth) };
    else if (/^[{[]/.test(text)) yield { kind: "plain", text: text.replace(/\s+/, "") };
    else yield { kind: "literal", text };
  }
}

// Each branch may also end with the text, so markup that is never closed is read once and still shown.
const xmlPart = /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|<(?:[^>"']+|"[^"]*"?|'[^']*'?)*>?|[^<]+/gs;

/** Indents XML without parsing it, so nothing is expanded or fetched. */
export function* xmlTokens(xml: string): Generator<Token> {
  let depth = 0;
  let previous: "start" | "open" | "text" | "other" = "start";
  for (const [text] of xml.matchAll(xmlPart)) {
    if (!text.trim()) continue;
    if (!text.startsWith("<") || text.startsWith("<![CDATA[")) {
      yield { kind: "plain", text };
      previous = "text";
      continue;
    }
    const closes = text.startsWith("</");
    const remark = /^<[!?]/.test(text);
    const opens = !closes && !remark && !text.endsWith("/>");
    if (closes) depth--;
    const sameLine = previous === "start" || previous === "text" || (closes && previous === "open");
    yield { kind: remark ? "quiet" : "name", text: sameLine ? text : newLine(depth) + text };
    if (opens) depth++;
    previous = opens ? "open" : "other";
  }
}

export function* hexTokens(bytes: Uint8Array): Generator<Token> {
  for (let offset = 0; offset < bytes.length; offset += 16) {
    const row = [...bytes.subarray(offset, offset + 16)];
    const hex = row.map((byte) => byte.toString(16).padStart(2, "0")).join(" ");
    const printable = String.fromCharCode(...row).replace(/[^ -~]/g, ".");
    yield { kind: "quiet", text: offset.toString(16).padStart(8, "0") };
    yield { kind: "plain", text: `  ${hex.padEnd(47)}  ${printable}\n` };
  }
}

/** The tokens that fill `characters`. The rest are never laid out. */
export function firstTokens(all: Iterable<Token>, characters: number): { tokens: Token[]; more: boolean } {
  const tokens: Token[] = [];
  let room = characters;
  for (const token of all) {
    tokens.push({ kind: token.kind, text: token.text.slice(0, room) });
    room -= token.text.length;
    if (room < 0) return { tokens, more: true };
  }
  return { tokens, more: false };
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
