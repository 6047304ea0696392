import { z } from "zod";

/**
 * For the schemas that a procedure applies to every message. tRPC calls `parseAsync`, for which Zod interprets the
 * schema; compiled and synchronous, it gives the same results and errors at less cost.
 */
export function compiled<Schema extends z.ZodType>(schema: Schema): Schema {
  const fast = z.compile(schema, { strict: true });
  return Object.defineProperty(fast, "parseAsync", { value: async (value: unknown) => fast.parse(value) });
}
