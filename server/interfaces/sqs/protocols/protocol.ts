import type { FastifyRequest } from "fastify";
import type { z } from "zod";
import type { ErrorAnswer } from "../describe-error.ts";

/** What a request asks for. None of it has been checked. */
export interface Asked {
  action: string;
  /** The input as the JSON protocol has it, if the action takes this schema. */
  inputFor(schema: z.ZodType): unknown;
}

/** One of SQS's two ways to spell requests and answers. */
export interface Protocol {
  contentType: string;
  read(request: FastifyRequest): Asked;
  writeAnswer(action: string, output: object | undefined, requestId: string): string;
  writeError(error: ErrorAnswer, requestId: string): string;
}
