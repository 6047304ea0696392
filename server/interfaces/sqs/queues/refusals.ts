import { invalidParameter } from "../parameter-errors.ts";
import { SqsError } from "../sqs-error.ts";

// The words are SQS's own, since programs match on them.

export function unknownAttribute(name: string): SqsError {
  return new SqsError("InvalidAttributeName", `Unknown Attribute ${name}.`);
}

export function invalidAttributeValue(name: string, reason: string): SqsError {
  return new SqsError("InvalidAttributeValue", `Invalid value for the parameter ${name}. Reason: ${reason}`);
}

export function noPolicies(): SqsError {
  const message = "Signalbox has no IAM policies. What an access key may do is given by its grants.";
  return new SqsError("UnsupportedOperation", message);
}

export function requireWithin(parameter: string, value: number | undefined, most: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= 1 && value <= most)) return;
  throw invalidParameter(parameter, `${parameter} must be an integer between 1 and ${most}.`);
}
