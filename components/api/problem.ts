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

/** The cause as it reads under the field `name`: "queues.0: must be…" becomes "Item 1: must be…". */
export function detailUnder(problem: Problem, name: string): string {
  return problem.detail.replace(/(?<=^|; )(\S+): /g, (whole, field: string) => {
    if (field === name) return "";
    if (!concernsField({ ...problem, field }, name)) return whole;
    const place = field
      .slice(name.length + 1)
      .split(".")
      .map((part, index) => (/^\d+$/.test(part) ? `${index === 0 ? "Item" : "item"} ${Number(part) + 1}` : part));
    return `${place.join(", ")}: `;
  });
}
