export const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** With this bit set, a square bracket is a brace. */
const BRACE_BIT = 0x20;

export function opensCollection(code: number): boolean {
  return (code | BRACE_BIT) === 0x7b;
}

export function closesCollection(code: number): boolean {
  return (code | BRACE_BIT) === 0x7d;
}

/** Where the JSON string that opens at `start` closes, or the end of the text. */
export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}
