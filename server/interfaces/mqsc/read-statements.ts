import { Turn } from "../../platform/turn.ts";
import { excerpt, type Statement } from "./command.ts";

/** Web pages and word processors turn a quote into any of these. */
const CURLY_QUOTES = "‘’‚′“”„";
const BLANK = /[\s,]/;
const LETTER = /\p{L}/u;
const REMARK_FOLLOWS = /\s+#/y;
/** The longest command of a dump, ALTER QMGR, has about 150 keywords; a name list has 256 values. */
const MOST_WORDS = 2000;
/** IBM's own limit is 2,048. */
const LONGEST_LINE = 32_768;

/** Gathers words into statements. Its state outlasts a line, since a continuation may fall inside a word or a quote. */
class StatementReader {
  readonly finished: Statement[] = [];
  #statement: Statement | undefined;
  #line = 0;
  #words = 0;
  #word: { text: string; line: number } | undefined;
  #quote: { curly: boolean; line: number } | undefined;
  #justClosed = false;
  #values: string[] | undefined;
  #depth = 0;
  #continuation: string | undefined;

  read(raw: string, line: number): void {
    const trimmed = raw.trim();
    const isComment = raw.startsWith("*") || (!this.#quote && this.#depth === 0 && /^[*#]/.test(trimmed));
    if (isComment || trimmed === "") return;
    this.#line = line;
    const fits = trimmed.length <= LONGEST_LINE;
    if (!fits) this.#fail(`A line can have at most ${LONGEST_LINE} characters. Break it with +.`);
    this.#continuation = !fits ? undefined : this.#scan(this.#continuation === "-" ? raw.trimEnd() : trimmed);
    if (!this.#continuation) this.finish();
  }

  finish(): void {
    if (this.#quote)
      this.#fail("A quote is not closed. To go on to the next line, end this one with +.", this.#quote.line);
    this.#endWord();
    const last = this.#statement?.parameters.at(-1);
    if (this.#depth > 0) this.#fail(`The bracket after ${excerpt(last?.name ?? "")} is not closed.`, last?.line);
    if (this.#statement) this.finished.push(this.#statement);
    this.#statement = this.#quote = this.#values = undefined;
    this.#depth = this.#words = 0;
  }

  /** Gives the continuation mark that ends the line, if one does. */
  #scan(text: string): string | undefined {
    for (let at = 0; at < text.length; at++) {
      const character = text.charAt(at);
      if (character === "+" || character === "-") {
        REMARK_FOLLOWS.lastIndex = at + 1;
        if (at === text.length - 1 || (!this.#quote && REMARK_FOLLOWS.test(text))) return character;
      }
      if (this.#quote) this.#quoted(character, text.charAt(at + 1));
      else if (character === "#" && this.#depth === 0) return text.endsWith(" +") ? this.#blankThen("+") : undefined;
      else this.#unquoted(character);
    }
    return undefined;
  }

  #blankThen(mark: string): string {
    this.#endWord();
    return mark;
  }

  #quoted(character: string, next: string): void {
    // Between curly quotes, one that a letter follows is an apostrophe.
    const closes = this.#quote?.curly
      ? (character === "'" || CURLY_QUOTES.includes(character)) && !LETTER.test(next)
      : character === "'";
    if (closes) this.#quote = undefined;
    else this.#append(character);
    this.#justClosed = closes;
  }

  #unquoted(character: string): void {
    const doubled = this.#justClosed;
    this.#justClosed = false;
    if (character === "'" || CURLY_QUOTES.includes(character)) {
      if (this.#depth === 0) this.#fail("Quoted text belongs in brackets after a keyword.");
      this.#quote = { curly: character !== "'", line: this.#line };
      this.#append(doubled ? "'" : "");
    } else if (character === "(") this.#open();
    else if (character === ")") this.#close();
    else if (character === ";" && this.#depth === 0) this.finish();
    else if (BLANK.test(character)) this.#endWord();
    else this.#append(character.toUpperCase());
  }

  #open(): void {
    // An inner pair is part of the value, as in CONNAME(host(1414)).
    if (this.#depth > 0) this.#append("(");
    else {
      this.#endWord();
      const keyword = this.#statement?.parameters.at(-1);
      this.#values = [];
      if (keyword && !keyword.values) keyword.values = this.#values;
      else this.#fail("A bracket has no keyword before it.");
    }
    this.#depth++;
  }

  #close(): void {
    if (this.#depth === 0) this.#fail("A closing bracket has no opening one.");
    else if (--this.#depth > 0) this.#append(")");
    else {
      this.#endWord();
      this.#values = undefined;
    }
  }

  #append(text: string): void {
    this.#word ??= { text: "", line: this.#line };
    this.#word.text += text;
  }

  #endWord(): void {
    const word = this.#word;
    this.#word = undefined;
    this.#justClosed = false;
    if (!word) return;
    if (++this.#words > MOST_WORDS) this.#fail(`A command can have at most ${MOST_WORDS} keywords and values.`);
    else if (this.#values) this.#values.push(word.text);
    else this.#begun(word.line).parameters.push({ name: word.text, line: word.line });
  }

  #begun(line: number): Statement {
    this.#statement ??= { line, parameters: [] };
    return this.#statement;
  }

  #fail(message: string, line = this.#line): void {
    this.#begun(this.#word?.line ?? line).fault ??= { line, message };
  }
}

/** The keywords and values of one line. */
export function readLine(text: string): Statement | undefined {
  const reader = new StatementReader();
  reader.read(text, 1);
  reader.finish();
  return reader.finished[0];
}

/** Never throws: a statement that cannot be read carries its fault, and the next begins afresh. */
export async function* readStatements(script: string): AsyncGenerator<Statement> {
  const reader = new StatementReader();
  let line = 0;
  const turn = new Turn();
  for (const [, text = ""] of script.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    // Ctrl-Z ends files that were saved under DOS or fetched from z/OS.
    reader.read(text === "\x1a" ? "" : text, ++line);
    if (reader.finished.length > 0) yield* reader.finished.splice(0);
    if (turn.isOver) await turn.next();
  }
  reader.finish();
  yield* reader.finished;
}
