import { Refusal } from "../../platform/errors.ts";

const OLD = "AWS.SimpleQueueService.";

/** By the name in the JSON protocol: the HTTP status, and the code in the Query protocol where that differs. */
export const SQS_ERRORS = {
  AccessDenied: { status: 403 },
  BatchEntryIdsNotDistinct: { status: 400, code: `${OLD}BatchEntryIdsNotDistinct` },
  BatchRequestTooLong: { status: 400, code: `${OLD}BatchRequestTooLong` },
  EmptyBatchRequest: { status: 400, code: `${OLD}EmptyBatchRequest` },
  InvalidAddress: { status: 404 },
  InvalidAttributeName: { status: 400 },
  InvalidAttributeValue: { status: 400 },
  InvalidBatchEntryId: { status: 400, code: `${OLD}InvalidBatchEntryId` },
  InvalidMessageContents: { status: 400 },
  InvalidParameterValue: { status: 400 },
  MessageNotInflight: { status: 400, code: `${OLD}MessageNotInflight` },
  MissingParameter: { status: 400 },
  OverLimit: { status: 403 },
  PurgeQueueInProgress: { status: 403, code: `${OLD}PurgeQueueInProgress` },
  QueueDoesNotExist: { status: 400, code: `${OLD}NonExistentQueue` },
  QueueNameExists: { status: 400, code: "QueueAlreadyExists" },
  ReceiptHandleIsInvalid: { status: 404 },
  RequestThrottled: { status: 403 },
  ResourceNotFoundException: { status: 404 },
  TooManyEntriesInBatchRequest: { status: 400, code: `${OLD}TooManyEntriesInBatchRequest` },
  UnsupportedOperation: { status: 400, code: `${OLD}UnsupportedOperation` },
} satisfies Record<string, { status: number; code?: string }>;

export type SqsErrorName = keyof typeof SQS_ERRORS;

/** A refusal that SQS has a name for. Any other refusal gets the nearest name from its code. */
export class SqsError extends Refusal {
  readonly sqsName: SqsErrorName;

  constructor(sqsName: SqsErrorName, message: string, code: Refusal["code"] = "invalid_request") {
    super(code, message);
    this.sqsName = sqsName;
  }
}

export function queueDoesNotExist(): SqsError {
  return new SqsError("QueueDoesNotExist", "The specified queue does not exist.", "not_found");
}
