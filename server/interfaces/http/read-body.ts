import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import type { FastifyRequest } from "fastify";
import { Refusal } from "../../platform/errors.ts";
import { parseJson } from "./parse-json.ts";

/** Room for a batch, or for one 4 MiB body in any JSON spelling. */
export const MAX_REQUEST_BYTES = 32 * 1024 * 1024;
const NO_BYTES = Buffer.alloc(0);

export function bytesOf(request: FastifyRequest): Buffer {
  return (request.body as Buffer | undefined) ?? NO_BYTES;
}

export function textOf(request: FastifyRequest): string {
  return legacyHookDecode(bytesOf(request), "utf-8");
}

/** Whatever the content type says, since `curl -d` calls everything a form. No body is an empty object. */
export function jsonObjectOf(request: FastifyRequest): object {
  const value = parseJson(textOf(request));
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw new Refusal("invalid_json", "The body must be a JSON object.");
  return value;
}
