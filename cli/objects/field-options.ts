import { type Command, InvalidArgumentError, Option } from "commander";
import type { Field } from "../../client/reference/fields.ts";
import { parseNumber, parsePair } from "../input/parse-values.ts";

export type Input = Record<string, unknown>;

export function kebab(name: string): string {
  return name.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError("It must be JSON.");
  }
}

function parserOf({ type, list }: Field): (text: string, earlier: never) => unknown {
  if (type === "map") return parsePair;
  if (type === "number" && list)
    return (text, earlier: number[] = []) => [...earlier, ...text.split(",").map((it) => parseNumber(it.trim()))];
  const one = type === "string" ? String : type === "number" ? parseNumber : parseJson;
  return list ? (text, earlier: unknown[] = []) => [...earlier, one(text)] : (text) => one(text);
}

function helpOf({ description, choices, list, type, required, path, default: fallback }: Field): string {
  const notes = [
    required && path.length === 1 && "required",
    choices.length > 0 && choices.join(", "),
    (list || type === "map") && "repeatable",
    !/^(undefined|null|""|\[\]|\{\})$/.test(`${JSON.stringify(fallback)}`) && `default ${JSON.stringify(fallback)}`,
  ].filter(Boolean);
  return [description, notes.length > 0 && `(${notes.join("; ")})`].filter(Boolean).join(" ");
}

const VALUE_NAMES = { string: "text", number: "number", map: "name=value", object: "json", any: "json" };

/** What `--no-FLAG` sets the field to, if it has such a flag. */
function emptyValue({ type, list, nullable }: Field): unknown {
  if (nullable && type !== "boolean") return null;
  if (list) return [];
  return type === "boolean" ? false : type === "map" ? {} : undefined;
}

function place(input: Input, [key = "", ...deeper]: string[], value: unknown): void {
  if (deeper.length === 0) input[key] = value;
  else {
    input[key] = { ...(input[key] as Input | undefined) };
    place(input[key] as Input, deeper, value);
  }
}

/** Gives each field a flag, such as `--retry.delays-seconds`. The result lays the flags that were given over an input. */
export function addFieldOptions(command: Command, fields: Field[]): (input: Input) => Input {
  const lists = fields.filter(({ list }) => list).map(({ path }) => `${path.join(".")}.`);
  const flagged = fields
    .filter(({ path }) => !lists.some((list) => path.join(".").startsWith(list)))
    .map((field) => ({ field, flag: kebab(field.path.join(".")) }))
    .filter(({ flag }) => !command.options.some(({ long }) => long === `--${flag}`));
  for (const { field, flag } of flagged) {
    const { type, list } = field;
    if (type === "boolean") command.option(`--${flag}`, helpOf(field));
    else {
      const parse = parserOf(field);
      const option = new Option(`--${flag} <${VALUE_NAMES[type]}>`, helpOf(field)).hideHelp(type === "object" && !list);
      command.addOption(option.argParser((text, earlier) => parse(text, (earlier || undefined) as never)));
    }
    if (emptyValue(field) !== undefined) command.addOption(new Option(`--no-${flag}`).hideHelp());
  }
  return (input) => {
    for (const { field, flag } of flagged) {
      const value: unknown = command.getOptionValue(new Option(`--${flag}`).attributeName());
      if (value !== undefined) place(input, field.path, value === false ? emptyValue(field) : value);
    }
    return input;
  };
}
