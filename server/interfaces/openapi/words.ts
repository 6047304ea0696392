/** `put-back` and `putBack` both give `PutBack`. */
export function pascal(text: string): string {
  return text.replaceAll(/(?:^|[^a-z\d]+)([a-z\d])/gi, (_whole, letter: string) => letter.toUpperCase());
}

export function singular(word: string): string {
  if (/series$/i.test(word)) return word;
  return word.replace(/ies$/, "y").replace(/(?<=ss|status|x)es$|(?<![su])s$/i, "");
}
