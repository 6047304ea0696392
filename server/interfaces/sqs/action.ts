import type { z } from "zod";
import type { RoomForAnswer } from "../../engine/caller.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import type { Services } from "../api/services.ts";

/** One request whose signature has been checked. */
export interface Call {
  services: Services;
  scope: Scope;
  /** Whatever the client signed for. It is echoed in ARNs, and means nothing else. */
  region: string;
  /** Where the client reached us. Queue URLs begin with it. */
  origin: string;
  address: string | undefined;
  /** X-Amzn-Trace-Id. */
  traceHeader: string | undefined;
  /** Aborts if the client hangs up. */
  gone(): AbortSignal;
  roomForAnswer: RoomForAnswer;
  /** Records the refusal of one entry of a SendMessageBatch. The refusal of a whole request is recorded elsewhere. */
  noteRefusedEntry(queueUrl: string, entry: object, error: unknown): void;
}

/**
 * Input and output have the members of the JSON protocol, with blobs in base64. `input` checks only their types and
 * presence, and the Query protocol is decoded by it. `run` checks values, since each fault has its own error in SQS.
 */
export interface Action<Input = unknown> {
  input: z.ZodType<Input>;
  run(call: Call, input: Input): Promise<object | undefined>;
}

export function action<Input>(input: z.ZodType<Input>, run: Action<Input>["run"]): Action<Input> {
  return { input, run };
}
