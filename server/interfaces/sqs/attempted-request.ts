import type { FastifyRequest } from "fastify";
import { type AccessKey, INVALID_TOKEN } from "../../identity/tenants/token-cache.ts";
import { Refusal } from "../../platform/errors.ts";
import { SMALL_BYTES } from "../../platform/room.ts";
import { attemptedBatch } from "../http/attempted-put.ts";
import type { Attempt } from "../http/note-refusal.ts";
import { bytesOf } from "../http/read-body.ts";
import { actions } from "./actions.ts";
import type { Protocol } from "./protocols/protocol.ts";
import { addressIn } from "./queue-address.ts";

type Fields = Record<string, unknown>;

const KINDS = new Map<string, Attempt["kind"]>([
  ["SendMessage", "put"],
  ["SendMessageBatch", "batch"],
]);

/** As much as can be read of what was asked. A large body is not parsed for somebody who has not proved to have the key. */
function readLoosely(request: FastifyRequest, protocol: Protocol): { action: string; input: Fields } {
  const found = { action: "", input: {} };
  if (!request.scope && bytesOf(request).length > SMALL_BYTES) request.body = undefined;
  try {
    const { action, inputFor } = protocol.read(request);
    const schema = actions.get(action)?.input;
    found.action = action;
    if (schema && KINDS.has(action)) found.input = inputFor(schema) as Fields;
  } catch {
    // The refusal that is being kept says what is wrong with it.
  }
  return found;
}

/** Messages that SQS refused to send, in the form of a refused put, by which erasure finds them. */
export function attemptedSend(url: unknown, entries: unknown[]): Attempt {
  const messages = entries.map((entry) => {
    const { MessageBody: body = "", MessageGroupId: group } = Object(entry) as Fields;
    return { body, group };
  });
  return attemptedBatch({ name: typeof url === "string" ? addressIn(url).name : undefined, messages });
}

/** What to keep of a refused request that named a key: any send, and whatever else was refused for its signature or key. */
export function attemptedRequest(
  request: FastifyRequest,
  protocol: Protocol,
  { holder }: AccessKey,
  error: Error,
): Attempt | undefined {
  const { action, input } = readLoosely(request, protocol);
  const kind = KINDS.get(action);
  const cause = error.message === INVALID_TOKEN ? "The access key has been revoked." : undefined;
  if (kind) {
    const entries = kind === "put" ? [input] : [input.Entries ?? []].flat();
    return { ...attemptedSend(input.QueueUrl, entries), kind, holder, cause };
  }
  const ofCredentials = error instanceof Refusal && ["invalid_signature", "unauthenticated"].includes(error.code);
  // Under the Query protocol, a body that was not read may have been a send.
  if (!ofCredentials && (action || request.body)) return undefined;
  // Never the body, which can hold receipts.
  return {
    kind: "sqs",
    holder,
    cause,
    content: () => ({ label: actions.has(action) ? action : undefined, bodyStart: "" }),
  };
}
