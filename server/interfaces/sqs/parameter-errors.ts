import { SqsError } from "./sqs-error.ts";

// The words are SQS's own, since programs match on them.

/** Cuts a value short enough to be quoted in an error message. */
export function quoted(value: string | number): string {
  const text = `${value}`;
  return text.length > 300 ? `${text.slice(0, 300)}…` : text;
}

export function invalid(message: string): SqsError {
  return new SqsError("InvalidParameterValue", message);
}

export function invalidValue(parameter: string, value: string | number, reason: string): SqsError {
  return invalid(`Value ${quoted(value)} for parameter ${parameter} is invalid. Reason: ${reason}`);
}

export function missing(parameter: string): SqsError {
  return new SqsError("MissingParameter", `The request must contain the parameter ${parameter}.`);
}

/** For a value that is not worth repeating. */
export function invalidParameter(parameter: string, reason: string): SqsError {
  return invalid(`Value for parameter ${parameter} is invalid. Reason: ${reason}`);
}
