import { plainForm } from "./match-text.ts";

/**
 * A regular expression with which PostgreSQL rules out the messages that cannot hold a text, so that only the others
 * are sent here for `matchText` to decide. It may let too much through, but never too little.
 *
 * It is matched, in either case, against bytes as `encode(…, 'escape')` writes them, since that works on any bytes:
 * ASCII stays, a backslash is doubled, and any other byte becomes a backslash and three octal digits.
 */

/** A pattern costs more for each message the longer it is, and this much of a text rules out nearly all. */
const MOST_CHARACTERS = 64;
const MOST_SPELLED_LETTERS = 6;

/** Begins like an escape of JSON, a form or XML, or like a byte outside ASCII. */
const ESCAPE = String.raw`[\\%&][0-9a-z#]*`;
/** Any characters but ASCII letters and digits, however they are written. */
const GAP = `(?:[^0-9a-z]|${ESCAPE})+`;

/** Bodies in which an ASCII letter or digit may not stand for itself: it is escaped, or they are UTF-16. */
const DISGUISED_ASCII = [
  "(?:u00|%|#x0*|%23x0*)(?:3[0-9]|[46][1-9a-f]|[57][0-9a])",
  "(?:#|%23)0*(?:4[89]|[5-9][0-9]|1[0-2][0-9])(?:;|%3b)",
  String.raw`^\\377\\376|^\\376\\377`,
];
const XML_IN_OTHER_CHARSET = String.raw`^\s*<\?xml[^>]*encoding\s*=\s*["'](?:[^u]|us)`;

function spellingsOfCodePoint(character: string): string {
  if (character < "\x80") return character;
  const bytes = [...Buffer.from(character)].map((byte) => `(?:\\\\${byte.toString(8)}|%${byte.toString(16)})`);
  const code = character.charCodeAt(0);
  return String.raw`(?:${bytes.join("")}|[\\%&][0-9a-z#%\\]*(?:${code.toString(16)}|${code})(?:;|%3b)?)`;
}

/** In either case, composed or not. */
function spellingsOfLetter(letter: string): string {
  const upper = letter.toUpperCase();
  // A sigma has another small form at the end of a word.
  const cases = [letter, upper, upper.toLowerCase(), `a${upper}`.toLowerCase().slice(1)];
  const forms = new Set(cases.flatMap((it) => [it, it.normalize("NFD")]));
  return `(?:${Array.from(forms, (form) => Array.from(form, spellingsOfCodePoint).join("")).join("|")})`;
}

export interface TextPattern {
  /** For a body, and for a message's keys and headers. */
  content: string;
  /** For a content type whose charset puts the text into other bytes than UTF-8 does. */
  charset: string;
}

export function patternOf(text: string): TextPattern {
  const characters = [...plainForm(text)].slice(-MOST_CHARACTERS);
  let spelled = 0;
  const parts = characters.map((character) => {
    if (/[iI]/.test(character)) return `(?:i|${ESCAPE};?)+`;
    if (/[0-9a-zA-Z]/.test(character)) return character;
    if (character.length > 1 || !/\p{L}/u.test(character)) return GAP;
    // Apart from its accent, a letter may be an ASCII one.
    return spelled++ < MOST_SPELLED_LETTERS ? spellingsOfLetter(character) : `[a-z]?${GAP}`;
  });
  const wanted = parts.filter((part, index) => part !== GAP || parts[index - 1] !== GAP).join("");
  const isAscii = characters.every((character) => character < "\x80");
  return {
    content: [wanted, ...DISGUISED_ASCII, ...(isAscii ? [] : [XML_IN_OTHER_CHARSET])].join("|"),
    charset: isAscii ? 'charset="?(?:utf-16|ucs-2|unicode|csunicode|iso-10646)' : 'charset=(?!"?utf-?8)',
  };
}
