/** Controls, and the marks that reorder text, which a terminal would obey instead of showing. */
const OBEYED = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Users' text, fit for one line of a terminal. Applied to JSON, it leaves the value as it was. */
export function oneLine(text: string): string {
  return text.replace(OBEYED, escaped);
}

/** The same, but line breaks and tabs stay. */
export function plain(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(OBEYED, (it) => (it === "\n" || it === "\t" ? it : escaped(it)));
}

/** Resolves once the data has left this process, so that an ack can safely follow. */
export function write(data: string | Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => process.stdout.write(data, (error) => (error ? reject(error) : resolve())));
}

export function printText(text: string): Promise<void> {
  return write(`${plain(text)}\n`);
}

export function printJson(value: unknown): Promise<void> {
  return write(`${oneLine(JSON.stringify(value))}\n`);
}

/** For the person, apart from the output that a program may be reading. */
export function tell(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}
