import type { AnyProcedure, AnyRouter } from "@trpc/server";
import type { z } from "zod";
import type { Meta } from "./procedures.ts";

export interface ProcedureInfo {
  /** Such as `queues.put`. */
  path: string;
  type: "query" | "mutation" | "subscription";
  procedure: AnyProcedure;
  meta: Meta;
  /** Without the two fields that `versioned` adds. */
  input: z.ZodType | undefined;
  output: z.ZodType | undefined;
}

/** What REST, the OpenAPI document and the permission tests are all derived from. */
export function describeProcedures(router: AnyRouter): ProcedureInfo[] {
  return Object.entries(router._def.procedures as Record<string, AnyProcedure>).map(([path, procedure]) => {
    const { type, meta, inputs, output } = procedure._def as AnyProcedure["_def"] & { output?: z.ZodType };
    return { path, type, procedure, meta: meta as Meta, input: inputs.at(-1) as z.ZodType | undefined, output };
  });
}
