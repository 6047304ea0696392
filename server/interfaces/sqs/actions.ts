import { z } from "zod";
import type { Action } from "./action.ts";
import { messageActions } from "./messages/message-actions.ts";
import type { Asked } from "./protocols/protocol.ts";
import { invalidAction } from "./protocols/query-protocol.ts";
import { queueActions } from "./queues/queue-actions.ts";
import { SqsError } from "./sqs-error.ts";

export const actions: ReadonlyMap<string, Action> = new Map(Object.entries({ ...queueActions, ...messageActions }));

const compiled = new Map([...actions].map(([name, { input }]) => [name, z.compile(input)]));

function refusalOf({ issues: [issue] }: z.ZodError, input: unknown): SqsError {
  const path = issue?.path ?? [];
  const given = path.reduce<unknown>((value, key) => Object(value)[key], input);
  // AWS counts a list's items from 1.
  const parameter = path.map((key) => (typeof key === "number" ? key + 1 : String(key))).join(".");
  return given === undefined
    ? new SqsError("MissingParameter", `The request must contain the parameter ${parameter}.`)
    : new SqsError("InvalidParameterValue", `Value for parameter ${parameter} is invalid. Reason: ${issue?.message}.`);
}

/** The action that was asked for, and its input, of the right types. */
export function chooseAction({ action: name, inputFor }: Asked): [Action, unknown] {
  if (!name) throw new SqsError("MissingAction", "The request must contain the parameter Action, or X-Amz-Target.");
  const [action, schema] = [actions.get(name), compiled.get(name)];
  if (!action || !schema) throw invalidAction(name);
  const input = inputFor(action.input);
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw refusalOf(parsed.error, input);
  return [action, parsed.data];
}
