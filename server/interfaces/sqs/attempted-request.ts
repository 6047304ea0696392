import type { FastifyRequest } from "fastify";
import { type AccessKey, INVALID_TOKEN } from "../../identity/tenants/token-cache.ts";
import { SMALL_BYTES } from "../../platform/room.ts";
import type { Problem } from "../api/problem.ts";
import { attemptedBatch } from "../http/attempted-put.ts";
import type { Attempt } from "../http/note-refusal.ts";
import { bytesOf } from "../http/read-body.ts";
import { actions } from "./actions.ts";
import { describeError } from "./describe-error.ts";
import { targetOf } from "./protocols/json-protocol.ts";
import type { Protocol } from "./protocols/protocol.ts";
import { addressIn } from "./queue-address.ts";

type Fields = Record<string, unknown>;

const KINDS = new Map<string, Attempt["kind"]>([
  ["SendMessage", "put"],
  ["SendMessageBatch", "batch"],
]);

/** As much as can be read of what was asked. */
function readLoosely(request: FastifyRequest, protocol: Protocol): { action: string; input: Fields } {
  const found = { action: targetOf(request), input: {} };
  // A large body is not parsed for somebody who has not proved to have the key.
  if (!request.scope && bytesOf(request).length > SMALL_BYTES) return found;
  try {
    const { action, inputFor } = protocol.read(request);
    const schema = actions.get(action)?.input;
    found.action = action;
    if (schema && KINDS.has(action)) found.input = inputFor(schema) as Fields;
  } catch {
    // The refusal that is being recorded already says what is wrong with the request.
  }
  return found;
}

/** The cause names the SQS error too, since that name is all that the sender's own log will have. */
function causeOf(error: unknown, problem: Problem): string {
  const { status, code } = describeError(error, problem);
  const cause = problem.detail === INVALID_TOKEN ? "The access key has been revoked." : problem.detail;
  return `${cause.slice(0, 800)} Through SQS this is ${status} ${code}.`;
}

/** Describes a refused send as a refused put, so that an erasure can find it by its group. */
function attemptedSend(url: unknown, entries: unknown[]): Attempt {
  const messages = entries.map((entry) => {
    const { MessageBody: body = "", MessageGroupId: group } = Object(entry) as Fields;
    return { body, group };
  });
  return attemptedBatch({ name: typeof url === "string" ? addressIn(url).name : undefined, messages });
}

export function attemptedEntry(url: string, entry: object, error: unknown, problem: Problem): Attempt {
  return { ...attemptedSend(url, [entry]), cause: causeOf(error, problem) };
}

/**
 * What to record of a refused request that named an access key. Every send is recorded, and any other request only if
 * it was refused for its signature or key.
 */
export function attemptedRequest(
  request: FastifyRequest,
  protocol: Protocol,
  { holder }: AccessKey,
  error: Error,
  problem: Problem,
): Attempt | undefined {
  const { action, input } = readLoosely(request, protocol);
  const kind = KINDS.get(action);
  const cause = causeOf(error, problem);
  if (kind) {
    const entries = kind === "put" ? [input] : [input.Entries ?? []].flat();
    return { ...attemptedSend(input.QueueUrl, entries), kind, holder, cause };
  }
  // A request whose action could not be read may have been a send.
  if (action && problem.code !== "invalid_signature" && problem.code !== "unauthenticated") return undefined;
  // Never the body, which can hold receipts.
  const content = { label: actions.has(action) ? action : undefined, bodyStart: "" };
  return { kind: "sqs", holder, cause, content: () => content };
}
