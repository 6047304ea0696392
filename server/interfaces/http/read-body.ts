import type { FastifyRequest } from "fastify";
import { Body, REPLACEMENT } from "../../expressions/body.ts";
import { Refusal } from "../../platform/errors.ts";
import { parseJson } from "./parse-json.ts";

/** Room for a batch, or for one 4 MiB body in any JSON spelling. */
export const MAX_REQUEST_BYTES = 32 * 1024 * 1024;
const NO_BYTES = Buffer.alloc(0);

export function bytesOf(request: FastifyRequest): Buffer {
  return (request.body as Buffer | undefined) ?? NO_BYTES;
}

/** Refuses bytes that are not valid in the encoding, which would otherwise be saved as other characters. */
export function textOf(request: FastifyRequest): string {
  const body = new Body(bytesOf(request), request.headers["content-type"] ?? "");
  const { text } = body;
  if (!body.invalidIn) return text;
  let line = 1;
  for (let at = text.indexOf(REPLACEMENT); at >= 0; at--) if (text[at] === "\n") line++;
  const advice = "Save it as UTF-8, or name its charset in Content-Type.";
  throw new Refusal("invalid_request", `Line ${line} of the body is not valid ${body.invalidIn}. ${advice}`);
}

/** Whatever the content type says, since `curl -d` calls everything a form. No body is an empty object. */
export function jsonObjectOf(request: FastifyRequest): object {
  const value = parseJson(textOf(request));
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw new Refusal("invalid_json", "The body must be a JSON object.");
  return value;
}
