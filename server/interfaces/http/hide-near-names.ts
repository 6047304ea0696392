import type { FastifyRequest } from "fastify";
import { Refusal } from "../../platform/errors.ts";
import { withoutNearNames } from "../../platform/near-names.ts";

/**
 * A refusal for a missing object suggests the tenant's objects with similar names, whoever asked. They are taken out
 * here, where every refusal passes, unless the caller may list all of the tenant's objects anyway.
 */
export function hideNearNames(error: Error, { scope }: FastifyRequest): void {
  // tRPC wraps what a procedure throws.
  const refusal = error instanceof Refusal ? error : error.cause;
  if (!(refusal instanceof Refusal) || scope?.allows("peek")) return;
  if (refusal.code === "not_found" || refusal.code === "invalid_reference")
    refusal.message = withoutNearNames(refusal.message);
}
