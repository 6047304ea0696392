import { invalidField, type Refusal } from "../../platform/errors.ts";
import { excerpt } from "./command.ts";
import { escapePattern, matching } from "./topic-conditions.ts";

/** IBM MQ's limit. */
const MOST_CHARACTERS = 10_240;
const MOST_NESTED = 20;

const TOKEN = /'(?:[^']|'')*'|[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?[\w.]*|[a-z_$][\w$.]*|<>|<=|>=|\S/gi;
/** A leading zero would make it octal. */
const DECIMAL = /^[+-]?(?!0\d)(\d+\.?\d*|\.\d+)(e[+-]?\d+)?[lfd]?$/i;
const NUMERIC_TEXT = String.raw`-?\d+(\.\d+)?([eE][+-]?\d{1,2})?`;
const KEYWORD = /^(NOT|AND|OR|BETWEEN|LIKE|IN|IS|ESCAPE|NULL|TRUE|FALSE)$/i;
const OPERATORS = new Map(Object.entries({ "=": "==", "<>": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">=" }));

/** A property, as conditions: its text, whether it is there, and its number with when it has one. */
interface Property {
  text: string;
  present: string;
  number: string;
  numeric: string;
}

/** A selector's comparison with a missing property is neither true nor false, so both are worked out. */
interface Truth {
  holds: string;
  fails: string;
}

function textProperty(text: string, present: string): Property {
  return { text, present, number: `double(${text})`, numeric: `${present} && ${matching(text, NUMERIC_TEXT)}` };
}

const PRIORITY: Property = { text: "string(priority)", present: "true", number: "double(priority)", numeric: "true" };
const FIELDS = new Map([
  ["JMSPriority", PRIORITY],
  ["Root.MQMD.Priority", PRIORITY],
  ["JMSCorrelationID", textProperty("correlationId", "has(correlationId)")],
  ["JMSXGroupID", textProperty("group", "has(group)")],
]);

function refusal(cause: string): Refusal {
  return invalidField("selector", cause);
}

function propertyNamed(name: string): Property {
  const field = FIELDS.get(name);
  if (field) return field;
  if (/^(JMS|MQ|Root\.|mq\w*\.|jms\.|mcd\.)/.test(name)) throw refusal(`messages here have no ${excerpt(name)}.`);
  const key = JSON.stringify(name.replace(/^usr\./, "").toLowerCase());
  return textProperty(`headers[${key}]`, `${key} in headers`);
}

function when(known: string, test: string): Truth {
  return { holds: `(${known} && ${test})`, fails: `(${known} && !(${test}))` };
}

function negated({ holds, fails }: Truth): Truth {
  return { holds: fails, fails: holds };
}

function all(parts: Truth[]): Truth {
  if (parts.length === 1) return parts[0] as Truth;
  const joined = (side: keyof Truth, operator: string): string => `(${parts.map((it) => it[side]).join(operator)})`;
  return { holds: joined("holds", " && "), fails: joined("fails", " || ") };
}

function likePattern(like: string, escaper: string | undefined): string {
  const characters = [...like];
  let pattern = "";
  while (characters.length > 0) {
    const character = characters.shift() as string;
    if (character === escaper) pattern += escapePattern(characters.shift() ?? character);
    else pattern += character === "%" ? ".*" : character === "_" ? "." : escapePattern(character);
  }
  return pattern;
}

class Reader {
  readonly #tokens: string[];

  constructor(selector: string) {
    this.#tokens = selector.match(TOKEN) ?? [];
  }

  whole(): Truth {
    const truth = this.#any(0);
    if (this.#tokens.length > 0) throw this.#expected("AND or OR");
    return truth;
  }

  #any(depth: number): Truth {
    if (depth > MOST_NESTED) throw refusal(`it can be nested ${MOST_NESTED} deep.`);
    const alternatives = this.#list("OR", () => all(this.#list("AND", () => this.#term(depth))));
    return negated(all(alternatives.map(negated)));
  }

  #term(depth: number): Truth {
    let denied = false;
    while (this.#takes("NOT")) denied = !denied;
    const truth = this.#takes("(") ? this.#closed(this.#any(depth + 1)) : this.#test(this.#property());
    return denied ? negated(truth) : truth;
  }

  #test(property: Property): Truth {
    const operator = OPERATORS.get(this.#tokens[0] ?? "");
    if (operator) {
      this.#tokens.shift();
      return this.#comparison(property, operator);
    }
    const is = this.#takes("IS");
    const denied = this.#takes("NOT");
    if (is) this.#require("NULL");
    const truth = is ? { holds: `!(${property.present})`, fails: `(${property.present})` } : this.#range(property);
    return denied ? negated(truth) : truth;
  }

  #comparison({ text, present, number, numeric }: Property, operator: string): Truth {
    const [next = ""] = this.#tokens;
    const isEquality = operator === "==" || operator === "!=";
    if (isEquality && next.startsWith("'")) return when(present, `${text} ${operator} ${JSON.stringify(this.#text())}`);
    if (isEquality && (this.#takes("TRUE") || this.#takes("FALSE")))
      return when(present, `${text}.lowerAscii() ${operator} "${next.toLowerCase()}"`);
    return when(numeric, `${number} ${operator} ${this.#number()}`);
  }

  #range({ text, present, number, numeric }: Property): Truth {
    if (this.#takes("BETWEEN")) {
      const least = this.#number();
      this.#require("AND");
      return when(numeric, `${number} >= ${least} && ${number} <= ${this.#number()}`);
    }
    if (this.#takes("LIKE")) {
      const like = this.#text();
      return when(present, matching(text, likePattern(like, this.#takes("ESCAPE") ? this.#text() : undefined)));
    }
    if (!this.#takes("IN")) throw this.#expected("a comparison, BETWEEN, IN, LIKE or IS");
    this.#require("(");
    return when(present, `${text} in ${JSON.stringify(this.#closed(this.#list(",", () => this.#text())))}`);
  }

  #property(): Property {
    const [next = ""] = this.#tokens;
    if (!/^[a-z_$]/i.test(next) || KEYWORD.test(next)) throw this.#expected("a property's name");
    return propertyNamed(this.#tokens.shift() as string);
  }

  #text(): string {
    if (!/^'.*'$/s.test(this.#tokens[0] ?? "")) throw this.#expected("text in single quotes");
    return (this.#tokens.shift() as string).slice(1, -1).replaceAll("''", "'");
  }

  #number(): string {
    const [next = ""] = this.#tokens;
    const value = Number.parseFloat(next);
    if (!DECIMAL.test(next) || !Number.isFinite(value)) throw this.#expected("a decimal number");
    this.#tokens.shift();
    return /[.e]/.test(String(value)) ? String(value) : `${value}.0`;
  }

  #list<T>(separator: string, item: () => T): T[] {
    const items = [item()];
    while (this.#takes(separator)) items.push(item());
    return items;
  }

  #closed<T>(inner: T): T {
    this.#require(")");
    return inner;
  }

  #takes(word: string): boolean {
    return this.#tokens[0]?.toUpperCase() === word && this.#tokens.shift() !== undefined;
  }

  #require(word: string): void {
    if (!this.#takes(word)) throw this.#expected(word);
  }

  #expected(what: string): Refusal {
    const [next] = this.#tokens;
    const found = next === undefined ? "at its end" : `in place of ${excerpt(next)}`;
    return refusal(
      `${what} must come ${found}. Here a selector compares properties with constants, with no arithmetic.`,
    );
  }
}

/** The condition that holds for the messages that the selector picks. Their properties are their headers. */
export function conditionOfSelector(selector: string): string {
  if (selector.length > MOST_CHARACTERS) throw refusal(`it can have ${MOST_CHARACTERS} characters.`);
  return new Reader(selector).whole().holds;
}
