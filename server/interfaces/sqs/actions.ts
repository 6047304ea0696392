import { z } from "zod";
import type { Action } from "./action.ts";
import { messageActions } from "./messages/message-actions.ts";
import { invalidParameter, missing } from "./parameter-errors.ts";
import type { Asked } from "./protocols/protocol.ts";
import { itemName } from "./protocols/query-names.ts";
import { invalidAction } from "./protocols/query-protocol.ts";
import { queueActions } from "./queues/queue-actions.ts";
import { SqsError } from "./sqs-error.ts";

export const actions: ReadonlyMap<string, Action> = new Map(Object.entries({ ...queueActions, ...messageActions }));

const compiled = new Map([...actions].map(([name, { input }]) => [name, z.compile(input)]));

function refusalOf(action: string, { issues: [issue] }: z.ZodError, input: unknown): SqsError {
  const path = issue?.path ?? [];
  const given = path.reduce<unknown>((value, key) => Object(value)[key], input);
  // In both protocols AWS names a list's items as the Query protocol does, and counts them from 1.
  const parts = path.map((key, at) => {
    if (typeof key === "number") return key + 1;
    return typeof path[at + 1] === "number" ? itemName(action, String(key)) : String(key);
  });
  if (given === undefined) return missing(parts.join("."));
  return invalidParameter(parts.join("."), `It ${issue?.message.replace(/\.$/, "")}.`);
}

/** The action that was asked for, and its input, of the right types. */
export function chooseAction({ action: name, inputFor }: Asked): [Action, unknown] {
  if (!name) throw new SqsError("MissingAction", "The request must contain the parameter Action, or X-Amz-Target.");
  const [action, schema] = [actions.get(name), compiled.get(name)];
  if (!action || !schema) throw invalidAction(name);
  const input = inputFor(action.input);
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw refusalOf(name, parsed.error, input);
  return [action, parsed.data];
}
