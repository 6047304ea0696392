import type { z } from "zod";

type Issue = z.core.$ZodRawIssue;
/** Gives a sentence that offers the names near to one that was mistyped, or nothing. */
type Suggest = (typed: string, known: string[]) => string;

/** A request can hold any number of unknown fields, and looking for near names takes time. */
const MOST_UNKNOWN_FIELDS = 20;

const GROUP = "a group of names and values";

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: GROUP,
  record: GROUP,
};

const FORMATS: Record<string, string> = {
  email: "an email address",
  url: "a URL",
  uuid: "a UUID",
  datetime: "a date and time with its zone, such as 2027-01-31T09:00:00Z",
  date: "a date, such as 2027-01-31",
  base64: "Base64",
};

const either = new Intl.ListFormat("en-GB", { type: "disjunction" });

function wrongType({ expected, input, schema }: Issue & { expected: string }): string {
  if (input === undefined) return "is required";
  const wanted = TYPES[(schema as z.ZodNumber | undefined)?.format === "safeint" ? "int" : expected];
  if (!wanted) return "cannot have this value";
  if (input === null) return `has no value. Give it ${wanted}, or leave it out.`;
  const isQuoted =
    typeof input === "string" && (expected === "boolean" ? /^(true|false)$/ : /^-?\d+(\.\d+)?$/).test(input);
  if (isQuoted && (expected === "number" || expected === "boolean")) return `must be ${wanted}, without quotes`;
  return expected === "string" ? "must be text. Put it in quotes." : `must be ${wanted}`;
}

function wrongChoice(choices: readonly unknown[], given: unknown, suggest?: Suggest): string {
  const listed = either.format(choices.map((choice) => JSON.stringify(choice)));
  if (given === undefined) return `is required, and must be ${listed}`;
  const hint = typeof given === "string" && suggest?.(given, choices.map(String));
  return `must be ${listed}${hint ? `.${hint}` : ""}`;
}

function outOfRange({ origin, inclusive, exact }: Issue, side: "least" | "most", limit: number | bigint): string {
  const bound = exact ? "exactly" : `at ${side}`;
  if (origin === "string" || origin === "array") {
    if (side === "least" && limit === 1) return "cannot be empty";
    return `must have ${bound} ${limit} ${origin === "string" ? "character" : "item"}${limit === 1 ? "" : "s"}`;
  }
  return `must be ${inclusive === false ? (side === "least" ? "more than" : "less than") : bound} ${limit}`;
}

/**
 * What is wrong with a value, to follow its field's name. It never quotes the value, which may be a secret.
 * For unknown fields it gives a line for each. A message that a schema gives for itself comes before this one.
 */
export function wordingOf(issue: Issue, suggest?: Suggest): string {
  switch (issue.code) {
    case "invalid_type":
      return wrongType(issue);
    case "invalid_value":
      return wrongChoice(issue.values, issue.input, suggest);
    case "too_small":
      return outOfRange(issue, "least", issue.minimum);
    case "too_big":
      return outOfRange(issue, "most", issue.maximum);
    case "invalid_format":
      return FORMATS[issue.format] ? `must be ${FORMATS[issue.format]}` : "is not in the form that this field takes";
    case "invalid_key":
      return issue.issues[0]?.message ?? "cannot be a name here";
    case "unrecognized_keys": {
      const known = Object.keys((issue.schema as z.ZodObject | undefined)?.shape ?? {});
      const keys = issue.keys.slice(0, MOST_UNKNOWN_FIELDS);
      return keys.map((key) => `is not a known field.${suggest?.(key, known) ?? ""}`).join("\n");
    }
    case "invalid_union": {
      const { options, discriminator = "" } = issue as { options?: unknown[]; discriminator?: string };
      if (options) return wrongChoice(options, (issue.input as Record<string, unknown>)[discriminator], suggest);
      return issue.errors[0]?.[0]?.message ?? "cannot have this value";
    }
    default:
      return "cannot have this value";
  }
}

interface InputFault {
  path: PropertyKey[];
  message: string;
}

/** One fault for each field. A misspelt name comes first, since it explains why the right one is missing. */
export function faultsOf({ issues }: z.ZodError): InputFault[] {
  const unknown = issues.flatMap((issue) =>
    issue.code === "unrecognized_keys"
      ? issue.message.split("\n").map((message, index) => ({ path: [...issue.path, issue.keys[index] ?? ""], message }))
      : [],
  );
  return [...unknown, ...issues.filter(({ code }) => code !== "unrecognized_keys")];
}

export function describeFault({ path, message }: InputFault): string {
  return path.length > 0 ? `${path.join(".")}: ${message}` : message;
}
