import type { FastifyRequest } from "fastify";
import { MAIN_MANAGER } from "../../catalog/names.ts";
import { BODY_START_BYTES, type Content, storable } from "../../history/refusals/refused.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import type { Problem } from "../api/problem.ts";
import type { Attempt } from "./note-refusal.ts";
import { jsonObjectOf } from "./read-body.ts";

export const PUT_ROUTE = "/v1/queues/:name/messages";
export const PUBLISH_ROUTE = "/v1/topics/:name/messages";
export const BATCH_PROCEDURES = ["queues.send", "topics.publish"];

type Fields = Record<string, unknown>;

function textIn(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

function targetOf({ name, manager }: Fields): QueueName | undefined {
  const address = storable(textIn(name), 257);
  return address ? { name: address, manager: storable(textIn(manager), 128) || MAIN_MANAGER } : undefined;
}

/**
 * One line for each message. Its correlation id and group come first, so erasure finds them wherever the text is cut.
 */
function startOfBatch(messages: unknown[]): string {
  let text = "";
  for (const message of messages) {
    if (text.length >= BODY_START_BYTES) break;
    const { correlationId, group, label, body, bodyBase64 } = Object(message) as Fields;
    const [start, startBase64] = [body, bodyBase64].map((it) => textIn(it)?.slice(0, BODY_START_BYTES) ?? it);
    text += `${JSON.stringify({ correlationId, group, label, body: start, bodyBase64: startBase64 })}\n`;
  }
  return text.trimEnd();
}

function keysIn({ label, correlationId, group }: Fields): Content {
  return { label: textIn(label), correlationId: textIn(correlationId), group: textIn(group) };
}

/** The SDK and the command line send even one message as a batch, and that is shown as the message itself. */
function contentOfBatch(messages: unknown): Content {
  if (!Array.isArray(messages)) return { bodyStart: "" };
  if (messages.length !== 1) return { bodyStart: startOfBatch(messages) };
  const only = Object(messages[0]) as Fields;
  const bytes = Buffer.from(textIn(only.bodyBase64)?.slice(0, 2 * BODY_START_BYTES) ?? "", "base64");
  return { ...keysIn(only), bodyStart: textIn(only.body) ?? (bytes.toString() || startOfBatch(messages)) };
}

/** `input` is as the caller gave it, so it can be anything. */
export function attemptedBatch(input: unknown): Attempt {
  const { messages, ...fields } = Object(input) as Fields;
  return {
    kind: "batch",
    target: targetOf(fields),
    // Never the request's own text, which over tRPC can hold other calls and their secrets.
    content: () => contentOfBatch(messages),
  };
}

function readableFields(request: FastifyRequest): Fields {
  try {
    return jsonObjectOf(request) as Fields;
  } catch {
    return {};
  }
}

/** What a refused request meant to put, if it was a put. tRPC tells of the refusals of its single calls itself. */
export function attemptedPut(request: FastifyRequest, { code }: Problem): Attempt | undefined {
  const { url } = request.routeOptions;
  const [query, params] = [request.query as Fields, request.params as Fields];
  if (url === PUT_ROUTE || url === PUBLISH_ROUTE) {
    const target = targetOf({ manager: query.manager, name: params.name });
    return { kind: "put", target, content: () => keysIn(query) };
  }
  if (url === `${PUT_ROUTE}/batch` || url === `${PUBLISH_ROUTE}/batch`) {
    const fields: Fields = { ...(code !== "invalid_json" && readableFields(request)), ...query, ...params };
    const attempt = attemptedBatch(fields);
    return Array.isArray(fields.messages) ? attempt : { ...attempt, content: () => ({}) };
  }
  const called = request.method === "POST" && url === "/trpc/*" ? `${params["*"]}`.split(",") : [];
  if (!called.some((path) => BATCH_PROCEDURES.includes(path))) return undefined;
  // The JSON parser's own message quotes the body, so a fixed one is stored instead.
  return { ...attemptedBatch(undefined), cause: code === "invalid_json" ? "The body is not valid JSON." : undefined };
}
