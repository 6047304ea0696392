import type { FastifyRequest } from "fastify";
import { jsonObjectOf } from "../../http/read-body.ts";
import type { Protocol } from "./protocol.ts";

export const TARGET_HEADER = "x-amz-target";

export function speaksJson({ headers }: FastifyRequest): boolean {
  return TARGET_HEADER in headers || headers["content-type"]?.startsWith("application/x-amz-json") === true;
}

export function targetOf({ headers }: FastifyRequest): string {
  return `${headers[TARGET_HEADER] ?? ""}`.replace(/^AmazonSQS\./, "");
}

/** To AWS a member that is null is one that was left out. */
function dropNulls(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  for (const [key, member] of Object.entries(value)) {
    if (member === null) Reflect.deleteProperty(value, key);
    else dropNulls(member);
  }
}

export const jsonProtocol: Protocol = {
  contentType: "application/x-amz-json-1.0",
  read: (request) => ({
    action: targetOf(request),
    inputFor() {
      const input = jsonObjectOf(request);
      dropNulls(input);
      return input;
    },
  }),
  writeAnswer: (_action, output) => JSON.stringify(output ?? {}),
  writeError: ({ type, message }) => JSON.stringify({ __type: type, message }),
};
