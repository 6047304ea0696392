import { z } from "zod";
import { sampleInputs } from "./sample-inputs.ts";

const ID = "0".repeat(32);
// biome-ignore format: a list
const SOUND = ["a", 1, "1", true, `msg_${ID}`, `job_${ID}`, `ep_${ID.slice(8)}`, "a@example.com", "https://a.invalid/", "2027-01-31T09:00:00Z", "a long enough password", "1.1.1", `sbc_1_1_${"a".repeat(43)}`, "00000000-0000-4000-8000-000000000000", {}, 1000];
// biome-ignore format: a list
export const WRONG = [undefined, null, true, 7, -1, 0.5, 1e12, 1e308, "", "Nonsense", "a b\n", "a\0", "x".repeat(300), "x".repeat(70_000), [], Array(1001).fill("a"), {}];

/** One place in an input, with the values that its schema refuses there. */
export interface Field {
  path: (string | number)[];
  wrong: unknown[];
  /** An input that is sound but for this value. */
  inputWith(value: unknown): unknown;
}

function inside(key: string | number, wrap: (value: unknown) => unknown, fields: Field[]): Field[] {
  return fields.map(({ path, wrong, inputWith }) => ({
    path: [key, ...path],
    wrong,
    inputWith: (value) => wrap(inputWith(value)),
  }));
}

function fieldsAt(schema: z.ZodType): Field[] {
  const wrong = WRONG.filter((value) => !schema.safeParse(value).success);
  return [{ path: [], wrong, inputWith: (value) => value }, ...fieldsOf(schema)];
}

function refusedKey(key: string, base: object): Field {
  return { path: [key], wrong: ["a"], inputWith: (value) => ({ ...base, [key]: value }) };
}

/** Every field at every depth, in every variant, and a field that does not exist in each group. */
export function fieldsOf(schema: z.ZodType): Field[] {
  const { innerType, in: piped } = schema.def as { innerType?: z.ZodType; in?: z.ZodType };
  const inner = innerType ?? piped;
  if (inner) return fieldsOf(inner);
  if (schema instanceof z.ZodUnion) return (schema.options as z.ZodType[]).flatMap(fieldsOf);
  if (schema instanceof z.ZodArray) return inside(0, (item) => [item], fieldsAt(schema.element as z.ZodType));
  if (schema instanceof z.ZodRecord) {
    const badKeys = (schema.keyType as z.ZodType).safeParse("a b").success ? [] : [refusedKey("a b", {})];
    return [...badKeys, ...inside("a", (a) => ({ a }), fieldsAt(schema.valueType as z.ZodType))];
  }
  if (!(schema instanceof z.ZodObject)) return [];
  const [base] = sampleInputs(schema, SOUND) as object[];
  if (!base) throw new Error(`No sound value is known for one of ${Object.keys(schema.shape)}.`);
  const known = Object.entries(schema.shape as Record<string, z.ZodType>).flatMap(([key, field]) =>
    inside(key, (value) => ({ ...base, [key]: value }), fieldsAt(field)),
  );
  return schema.def.catchall instanceof z.ZodNever ? [...known, refusedKey("surplus", base)] : known;
}
