import { isTRPCClientError } from "@trpc/client";
import type { ErrorCode, ErrorDetails } from "../../server/platform/errors.ts";

export interface Problem extends ErrorDetails {
  code: ErrorCode;
  detail: string;
}

/** The cause of any failure, in words that can be shown. */
export function problemOf(error: unknown): Problem {
  if (!isTRPCClientError(error)) {
    return { code: "internal", detail: error instanceof Error ? error.message : String(error) };
  }
  if (!error.data) {
    return { code: "unavailable", detail: `Signalbox did not answer (${error.message}). Check the connection.` };
  }
  return error.data.problem ?? { code: "internal", detail: error.message };
}

/** Whether the fault lies in this input or inside it: `retry` holds `retry.delaysSeconds.0`. */
export function concernsField(problem: Problem, name: string): boolean {
  return `${problem.field}.`.startsWith(`${name}.`);
}
