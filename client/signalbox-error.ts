import type { Problem } from "./server-types.ts";

/** An error as the server describes it, or one of those that the client adds when it gets no usable answer. */
export type ClientProblem = Omit<Problem, "code" | "title"> & {
  code: Problem["code"] | "unreachable" | "unexpected_answer" | "closed";
};

/** Every failure of a call. */
export class SignalboxError extends Error {
  readonly code: ClientProblem["code"];
  /** The HTTP status, or 0 if there was no answer. */
  readonly status: number;
  readonly problem: ClientProblem;

  constructor(problem: ClientProblem, cause?: Error) {
    super(problem.detail, cause && { cause });
    this.name = "SignalboxError";
    this.code = problem.code;
    this.status = problem.status;
    this.problem = problem;
  }

  /** Whether the same call may succeed later. */
  get transient(): boolean {
    return this.code === "unreachable" || this.status === 429 || this.status >= 500;
  }
}
