import { Failure, failed, type Value } from "./values.ts";
import { writeJson, writeText } from "./write-value.ts";
import { textIfXml } from "./xml-values.ts";

export type Place = "json" | "xml" | "form" | "url" | "header" | "argument" | "text";

export const maxRenderedBytes = 4 * 1024 * 1024;

/** Writes a value so that it cannot leave the spot where its placeholder stands. */
export type Encoder = (value: Value) => string | Failure;

/** Given the literal text on each side of a placeholder, in order, says how to write there or why nothing can be. */
type Scanner = (before: string, after: string) => Encoder | string;

function asText(protect: (text: string) => string | Failure): Encoder {
  return (value) => {
    const plain = textIfXml(value);
    return plain instanceof Failure ? plain : protect(writeText(plain, maxRenderedBytes));
  };
}

const jsonValue: Encoder = (value) => writeJson(value, maxRenderedBytes);
const jsonKey = asText((text) => JSON.stringify(text));
const jsonStringPart = asText((text) => JSON.stringify(text).slice(1, -1));

function scanJson(): Scanner {
  let inString = false;
  return (before, after) => {
    for (const [token] of before.matchAll(/\\.|"/gs)) if (token === '"') inString = !inString;
    if (inString) return jsonStringPart;
    return /^\s*:/.test(after) ? jsonKey : jsonValue;
  };
}

const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const notXml = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

function xmlEncoder(special: RegExp, wrap = (text: string): string => text): Encoder {
  return asText((text) =>
    notXml.test(text)
      ? failed("the value has a control character, which XML cannot hold")
      : wrap(text.replace(special, (character) => entities[character] ?? `&#${character.charCodeAt(0)};`)),
  );
}

const specialInText = /[&<>\r]|\]$/g;
const xmlAttribute = xmlEncoder(/[&<>"'\t\n\r]/g);
const inMarkup = "In XML a placeholder can stand in text, a quoted attribute, CDATA or a comment, but not in a tag";

/** Each state is named by what opened it. */
const xmlStates: Record<string, { next: RegExp; encoder: Encoder | string }> = {
  text: { next: /<!--|<!\[CDATA\[|<\?|</g, encoder: xmlEncoder(specialInText) },
  "<": { next: /["'>]|<!--/g, encoder: inMarkup },
  "<?": { next: /\?>/g, encoder: inMarkup },
  '"': { next: /"/g, encoder: xmlAttribute },
  "'": { next: /'/g, encoder: xmlAttribute },
  // An empty value could join the dashes on each side of it.
  "<!--": { next: /-->/g, encoder: xmlEncoder(/[-<>]/g, (text) => text || " ") },
  // CDATA has no escapes, so the value goes between two sections.
  "<![CDATA[": { next: /\]\]>/g, encoder: xmlEncoder(specialInText, (text) => `]]>${text}<![CDATA[`) },
};

function scanXml(): Scanner {
  let name = "text";
  return (before) => {
    let from = 0;
    for (let state = xmlStates[name]; state; state = xmlStates[name]) {
      state.next.lastIndex = from;
      const token = state.next.exec(before)?.[0];
      if (token === undefined) {
        const inReference = !name.startsWith("<") && /&#?\w*$/.test(before);
        return inReference ? "Write the & before this placeholder as &amp;" : state.encoder;
      }
      from = state.next.lastIndex;
      if (token === name) name = "<";
      else name = token in xmlStates ? token : "text";
    }
    return inMarkup;
  };
}

function percentEncode(text: string): string {
  return encodeURIComponent(text.toWellFormed());
}

function scanUrl(): Scanner {
  return (before) =>
    /%[\da-f]?$/i.test(before) ? "Write the % before this placeholder as %25" : asText(percentEncode);
}

function everywhere(protect: (text: string) => string | Failure): () => Scanner {
  return () => () => asText(protect);
}

export const scanners: Record<Place, () => Scanner> = {
  json: scanJson,
  xml: scanXml,
  url: scanUrl,
  form: scanUrl,
  header: everywhere((text) => text.replace(/[^\x20-\x7e]+/g, percentEncode)),
  argument: everywhere((text) =>
    text.includes("\0") ? failed("the value has a NUL character, which an argument cannot hold") : text,
  ),
  text: everywhere((text) => text),
};

/** JSON that is valid with a sample in each placeholder is valid with any value. One document a line also passes. */
export function faultInLiterals(place: Place, literals: string[], encoders: Encoder[]): string | undefined {
  const sample = literals
    .map((literal, index) => literal + (encoders[index]?.(encoders[index] === jsonValue ? null : "x") ?? ""))
    .join("");
  if (place === "header" && /[^\t\x20-\x7e\xa0-\xff]/.test(sample)) {
    return "A header cannot hold a line break, a control character or a character outside Latin-1";
  }
  if (place === "argument" && sample.includes("\0")) return "An argument cannot hold a NUL character";
  if (place !== "json" || isJson(sample) || sample.split("\n").every((line) => !line.trim() || isJson(line))) {
    return undefined;
  }
  return "The template is not valid JSON. Check its quotes and commas, or give it another content type";
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
