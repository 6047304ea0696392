import { textOf } from "../../http/read-body.ts";
import { NO_SUCH_QUEUE, SqsError } from "../sqs-error.ts";
import { formFields, splitUrl } from "./form-fields.ts";
import type { Protocol } from "./protocol.ts";
import { readQueryInput } from "./read-query-input.ts";
import { members } from "./write-xml.ts";

/** AWS serves these at its own address only, and not at a queue's. */
const NOT_OF_A_QUEUE = ["CreateQueue", "ListQueues"];

/** For a queue's URL with no action. It is the one error that AWS does not wrap in an ErrorResponse. */
const NO_OPERATION = "UnknownOperationException";

export function invalidAction(action: string): SqsError {
  return new SqsError("InvalidAction", `The action ${action.slice(0, 100)} is not valid for this endpoint.`);
}

function document(name: string, content: string): string {
  return `<?xml version="1.0"?><${name} xmlns="http://queue.amazonaws.com/doc/2012-11-05/">${content}</${name}>`;
}

export const queryProtocol: Protocol = {
  contentType: "text/xml; charset=utf-8",
  read(request) {
    const [path, query] = splitUrl(request.originalUrl);
    const fields = [...query, ...formFields(textOf(request))];
    const action = fields.find(([name]) => name === "Action")?.[1] ?? "";
    const atQueue = path !== "/";
    if (atQueue && !action) throw new SqsError(NO_OPERATION, "The request must contain the parameter Action.");
    if (atQueue && NOT_OF_A_QUEUE.includes(action)) throw invalidAction(action);
    return {
      action,
      inputFor: (schema) => ({ ...(atQueue && { QueueUrl: path }), ...readQueryInput(action, schema, fields) }),
    };
  },
  writeAnswer: (action, output, RequestId) =>
    document(`${action}Response`, members(action, { [`${action}Result`]: output, ResponseMetadata: { RequestId } })),
  writeError({ fault, code, message }, RequestId) {
    const Message = message === NO_SUCH_QUEUE ? "The specified queue does not exist for this wsdl version." : message;
    if (code === NO_OPERATION) return document(code, members("", { Message }));
    return document(
      "ErrorResponse",
      members("", { Error: { Type: fault, Code: code, Message, Detail: {} }, RequestId }),
    );
  },
};
