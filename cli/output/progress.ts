import { oneLine } from "./print.ts";

/** One line on standard error that is rewritten on a terminal, and repeated now and then in a log. */
export class Progress {
  readonly #intervalMs = process.stderr.isTTY ? 100 : 5000;
  #shownAt = performance.now();

  show(text: string): void {
    if (performance.now() - this.#shownAt < this.#intervalMs) return;
    this.#shownAt = performance.now();
    process.stderr.write(process.stderr.isTTY ? `\r\x1b[K${oneLine(text)}` : `${oneLine(text)}\n`);
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
  }
}
