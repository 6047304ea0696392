import { TRPCError } from "@trpc/server";
import { ZodError, z } from "zod";
import { databaseUnavailable } from "../../engine/commit/commit-batch.ts";
import { isOutage } from "../../platform/database.ts";
import { type ErrorCode, errorStatus, invalidInput, Refusal } from "../../platform/errors.ts";

export const Problem = z.object({
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(errorStatus) as ErrorCode[]),
  detail: z.string(),
  field: z.string().optional(),
  offset: z.int().optional(),
  retryAfterSeconds: z.number().optional(),
  stale: z.array(z.string()).optional(),
});
export type Problem = z.infer<typeof Problem>;

/** A message can quote the request, such as each of its unknown keys. */
const MAX_DETAIL_CHARACTERS = 16_384;

function refusalOf(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof TRPCError) {
    if (error.code === "BAD_REQUEST" && error.cause instanceof ZodError) return invalidInput(error.cause);
    if (error.cause instanceof Refusal || error.code === "INTERNAL_SERVER_ERROR") return refusalOf(error.cause);
    return new Refusal(error.code === "NOT_FOUND" ? "not_found" : "invalid_request", error.message);
  }
  return isOutage(error)
    ? databaseUnavailable()
    : new Refusal("internal", "Signalbox failed. The cause is in its log.");
}

/** What the caller is told of any error (RFC 9457). */
export function problemOf(error: unknown): Problem {
  const { code, message, details } = refusalOf(error);
  const detail = message.slice(0, MAX_DETAIL_CHARACTERS);
  return { title: code.replaceAll("_", " "), status: errorStatus[code], code, detail, ...details };
}
