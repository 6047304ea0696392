import { z } from "zod";

function combinations(shape: Record<string, z.ZodType>, values: unknown[]): Record<string, unknown>[] {
  let made: Record<string, unknown>[] = [{}];
  for (const [key, field] of Object.entries(shape)) {
    if (field.safeParse(undefined).success) continue;
    const fitting = sampleInputs(field, values);
    // An id could be anything's, so each is tried.
    const tried = /^ids?$|Ids?$/.test(key) ? fitting : fitting.slice(0, 1);
    made = made.flatMap((fields) => tried.map((value) => ({ ...fields, [key]: value })));
  }
  return made;
}

function candidates(schema: z.ZodType, values: unknown[]): unknown[] {
  if (schema instanceof z.ZodObject) {
    const { shape } = schema;
    const least = combinations(shape, values);
    if (least.some((input) => schema.safeParse(input).success)) return least;
    // It needs one of its optional fields.
    return Object.keys(shape).flatMap((key) => combinations({ ...shape, [key]: shape[key].nonoptional() }, values));
  }
  if (schema instanceof z.ZodArray) return sampleInputs(schema.element as z.ZodType, values).map((item) => [item]);
  if (schema instanceof z.ZodUnion)
    return schema.options.flatMap((option) => sampleInputs(option as z.ZodType, values));
  if (schema instanceof z.ZodEnum) return schema.options;
  if (schema instanceof z.ZodLiteral) return [...schema.values];
  return values;
}

/** Inputs that the schema accepts, with as few fields as it allows, each given the first of `values` that fits it. */
export function sampleInputs(schema: z.ZodType, values: unknown[]): unknown[] {
  return candidates(schema, values).filter((candidate) => schema.safeParse(candidate).success);
}
