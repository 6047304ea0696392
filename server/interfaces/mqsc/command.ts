import { Refusal } from "../../platform/errors.ts";

/** A keyword, with what its brackets hold if it has any. */
export interface Parameter {
  name: string;
  line: number;
  values?: string[];
}

interface Fault {
  line: number;
  message: string;
}

/** One command as it was written, before anything is known of its meaning. */
export interface Statement {
  line: number;
  parameters: Parameter[];
  fault?: Fault;
}

export interface Command {
  line: number;
  /** In full, whichever synonym was written. */
  verb: string;
  type: string;
  /** Empty for what has no name, such as QMGR. */
  name: string;
  parameters: Map<string, Parameter>;
}

/** What is wrong with a command, on the line where that is. */
export class CommandError extends Refusal {
  readonly line: number;

  constructor({ line }: { line: number }, message: string) {
    super("invalid_request", message);
    this.line = line;
  }
}

const SHOWN_LENGTH = 60;

/** A piece of the script that is short enough to quote in the report. */
export function excerpt(text: string): string {
  return text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH).toWellFormed()}…` : text;
}

export function titleOf({ verb, type, name }: Command): string {
  return `${verb} ${type}${name && `(${excerpt(name)})`}`.trim();
}

/** Trailing blanks are padding in MQSC, so `' '` is empty. */
export function soleValue(parameter: Parameter): string {
  const { name, values } = parameter;
  if (!values) throw new CommandError(parameter, `${name} needs a value in brackets.`);
  if (values.length > 1) {
    throw new CommandError(parameter, `${name} takes one value. Put text with blanks or commas in single quotes.`);
  }
  return values[0]?.trimEnd() ?? "";
}
