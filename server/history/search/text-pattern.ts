import { plainForm } from "./match-text.ts";

/**
 * SQL with which PostgreSQL rules out the messages that cannot hold a text, so that only the others
 * are sent here for `matchText` to decide. It may let too much through, but never too little.
 *
 * It looks, in lower case, at bytes as `encode(…, 'escape')` writes them, since that works on any bytes:
 * ASCII stays, a backslash is doubled, and any other byte becomes a backslash and three octal digits.
 */

/** A pattern costs more for each message the longer it is, and this much of a text rules out nearly all. */
const MOST_CHARACTERS = 64;
const MOST_SPELLED_LETTERS = 6;

/** Begins like an escape of JSON, a form or XML, or like a byte outside ASCII. */
const ESCAPE = String.raw`[\\%&][0-9a-z#]*`;
/** Any characters but ASCII letters and digits, however they are written. */
const GAP = `(?:[^0-9a-z]|${ESCAPE})+`;

/** An ASCII letter or digit that is written as an escape, which `wanted` does not allow for since it is so rare. */
const ESCAPED_ASCII = [
  "(?:u00|%|#x0*|%23x0*)(?:3[0-9]|[46][1-9a-f]|[57][0-9a])",
  "(?:#|%23)0*(?:4[89]|[5-9][0-9]|1[0-2][0-9])(?:;|%3b)",
].join("|");

const UTF_16 = 'charset="?(?:utf-16|ucs-2|unicode|csunicode|iso-10646)';
const NOT_UTF_8 = String.raw`(?:charset="?|encoding\s*=\s*["'])(?!"?utf-?8)`;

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

/** The values for `mayHoldText`. */
export function patternsOf(text: string): string[] {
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
  const runs = characters.join("").match(/[0-9a-hj-zA-HJ-Z]+/g) ?? [];
  const [longest = "", next = ""] = runs.map((run) => run.toLowerCase()).sort((a, b) => b.length - a.length);
  // Every charset but UTF-16 writes ASCII as UTF-8 does.
  return [wanted, longest, next, characters.every((character) => character < "\x80") ? UTF_16 : NOT_UTF_8];
}

/** Few properties are parsed, since that is slow. */
const CONTENT = `lower(encode(m.body || convert_to(concat_ws(' ', '', m.label, m.correlation_id, m.group_key,
    case when m.properties::text like '%"headers"%' then m.properties->>'headers' end,
    case when m.properties::text like '%"originId"%' then 'msg_' || (m.properties->>'originId') end
  ), 'UTF8'), 'escape') collate "C")`;

function has(bytes: string): string {
  return `position(${bytes}::bytea in bytes) > 0`;
}

function hasAny(start: string, ends: string): string {
  return `${has(`'${start}'`)} and (${Array.from(ends, (end) => has(`'${start}${end}'`)).join(" or ")})`;
}

/**
 * Whether the message `m` may hold the text, whose `patternsOf` are the parameters from `first` on. On 1 KB a regular
 * expression takes 10 to 30 µs and a search for bytes under 1, so each of the former waits behind some of the latter.
 */
export function mayHoldText(first: number): string {
  const [wanted, longest, next, charset] = [0, 1, 2, 3].map((index) => `$${first + index}`);
  return String.raw`(
    select (${has(`${longest}`)} and ${has(`${next}`)} and content ~* ${wanted})
      or ((${hasAny("u00", "34567")} or ${hasAny("%", "234567")} or ${has("'&#'")}) and content ~ '${ESCAPED_ASCII}')
      or substring(bytes for 8) in (textsend(E'\\377\\376'), textsend(E'\\376\\377'))
      or (substring(bytes for 5) = '<?xml' and left(content, 100) ~ ${charset})
      or (m.properties::text like '%=%' and m.properties->>'contentType' collate "C" ~* ${charset})
    from (select content, textsend(content) as bytes from (select ${CONTENT} as content offset 0) c offset 0) c)`;
}
