import { describeError } from "../describe-error.ts";
import { SqsError } from "../sqs-error.ts";

const MAX_ENTRIES = 10;

interface Entry {
  Id: string;
}

/** These faults fail the whole request. */
export function checkBatch(actionName: string, entries: Entry[]): void {
  if (entries.length === 0)
    throw new SqsError("EmptyBatchRequest", `There should be at least one ${actionName}RequestEntry in the request.`);
  if (entries.length > MAX_ENTRIES) {
    const message = `Maximum number of entries per request are ${MAX_ENTRIES}. You have sent ${entries.length}.`;
    throw new SqsError("TooManyEntriesInBatchRequest", message);
  }
  entries.forEach(({ Id }, index) => {
    if (!/^[\w-]{1,80}$/.test(Id)) {
      const rule = "A batch entry id can only contain alphanumeric characters, hyphens and underscores.";
      throw new SqsError("InvalidBatchEntryId", `${rule} It can be at most 80 letters long.`);
    }
    if (entries.findIndex((other) => other.Id === Id) < index)
      throw new SqsError("BatchEntryIdsNotDistinct", `Id ${Id} repeated.`);
  });
}

/** A fault of one entry is a value, so that the others go on. */
export function orFault<Result>(work: () => Result): Result | SqsError {
  try {
    return work();
  } catch (error) {
    if (error instanceof SqsError) return error;
    throw error;
  }
}

/** `outcomes` are in the order of the entries. */
export function batchResult(entries: Entry[], outcomes: (object | SqsError | undefined)[]): object {
  const [Successful, Failed]: [object[], object[]] = [[], []];
  entries.forEach(({ Id }, index) => {
    const outcome = outcomes[index];
    if (outcome instanceof SqsError) {
      const { code, message } = describeError(outcome);
      Failed.push({ Id, SenderFault: true, Code: code, Message: message });
    } else Successful.push({ Id, ...outcome });
  });
  return { Successful, Failed };
}
