import { Refusal } from "../../platform/errors.ts";

const OLD = "AWS.SimpleQueueService.";

export interface ErrorForm {
  status: number;
  /** In the Query protocol, where that differs from the name. */
  code?: string;
  /** In the JSON protocol, for the errors that all AWS services share. */
  shared?: string;
}

export const SQS_ERRORS = {
  AccessDenied: { status: 403, shared: "AccessDeniedException" },
  BatchEntryIdsNotDistinct: { status: 400, code: `${OLD}BatchEntryIdsNotDistinct` },
  BatchRequestTooLong: { status: 400, code: `${OLD}BatchRequestTooLong` },
  EmptyBatchRequest: { status: 400, code: `${OLD}EmptyBatchRequest` },
  IncompleteSignature: { status: 400, shared: "IncompleteSignatureException" },
  InternalFailure: { status: 500, shared: "InternalFailure" },
  InvalidAction: { status: 400, shared: "UnknownOperationException" },
  InvalidAddress: { status: 404 },
  InvalidAttributeName: { status: 400 },
  InvalidAttributeValue: { status: 400 },
  InvalidBatchEntryId: { status: 400, code: `${OLD}InvalidBatchEntryId` },
  InvalidClientTokenId: { status: 403, shared: "UnrecognizedClientException" },
  InvalidMessageContents: { status: 400 },
  InvalidParameterValue: { status: 400, shared: "InvalidParameterValueException" },
  MalformedInput: { status: 400, shared: "SerializationException" },
  MalformedQueryString: { status: 404, shared: "MalformedQueryString" },
  MissingAction: { status: 400, shared: "UnknownOperationException" },
  MissingAuthenticationToken: { status: 403, shared: "MissingAuthenticationTokenException" },
  MissingParameter: { status: 400, shared: "MissingRequiredParameterException" },
  OverLimit: { status: 403 },
  PurgeQueueInProgress: { status: 403, code: `${OLD}PurgeQueueInProgress` },
  QueueDoesNotExist: { status: 400, code: `${OLD}NonExistentQueue` },
  QueueNameExists: { status: 400, code: "QueueAlreadyExists" },
  ReceiptHandleIsInvalid: { status: 404 },
  RequestThrottled: { status: 403 },
  ResourceNotFoundException: { status: 404 },
  ServiceUnavailable: { status: 503, shared: "ServiceUnavailableException" },
  SignatureDoesNotMatch: { status: 403, shared: "InvalidSignatureException" },
  TooManyEntriesInBatchRequest: { status: 400, code: `${OLD}TooManyEntriesInBatchRequest` },
  UnknownOperationException: { status: 404 },
  UnsupportedOperation: { status: 400, code: `${OLD}UnsupportedOperation` },
} satisfies Record<string, ErrorForm>;

export type SqsErrorName = keyof typeof SQS_ERRORS;

/** A refusal that SQS has a name for. Any other refusal gets the nearest name from its code. */
export class SqsError extends Refusal {
  readonly sqsName: SqsErrorName;

  constructor(sqsName: SqsErrorName, message: string, code: Refusal["code"] = "invalid_request") {
    super(code, message);
    this.sqsName = sqsName;
  }
}

export const NO_SUCH_QUEUE = "The specified queue does not exist.";

export function queueDoesNotExist(): SqsError {
  return new SqsError("QueueDoesNotExist", NO_SUCH_QUEUE, "not_found");
}
