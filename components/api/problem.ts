import { isTRPCClientError } from "@trpc/client";
import type { ErrorCode, ErrorDetails } from "../../server/platform/errors.ts";

export interface Problem extends ErrorDetails {
  code: ErrorCode;
  detail: string;
}

/** A refusal that the dashboard has reworded. */
class ProblemError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

/** The cause of any failure, in words that can be shown. */
export function problemOf(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  if (!isTRPCClientError(error)) {
    return { code: "internal", detail: error instanceof Error ? error.message : String(error) };
  }
  if (!error.data) {
    return { code: "unavailable", detail: `Signalbox did not answer (${error.message}). Check the connection.` };
  }
  return error.data.problem ?? { code: "internal", detail: error.message };
}

/**
 * For a request that holds a form's values under one key. The refusal then names its fields as the form does:
 * `rule.action.path` becomes `action.path`.
 */
export function withoutOuterKey(error: unknown, key: string): unknown {
  const problem = problemOf(error);
  if (!problem.field?.startsWith(`${key}.`)) return error;
  const detail = problem.detail.replace(new RegExp(`(?<=^|; )${key}\\.(?=\\S+: )`, "g"), "");
  return new ProblemError({ ...problem, field: problem.field.slice(key.length + 1), detail });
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
