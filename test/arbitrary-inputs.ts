import * as fc from "fast-check";
import type { z } from "zod";
import type { Furniture } from "./furnish-tenant.ts";

type Schema = z.core.JSONSchema.JSONSchema;
type Fields = Record<string, unknown>;

// biome-ignore format: a list
const ODD_TEXT = ["a\0b", "\ud800", "", " ", "\0", "x\udfff", "😀".repeat(64), "x".repeat(129), "x".repeat(5000), "%", "_", "\\", "'", '"', "*", "a@", "a@far", "a\r\nb", "{{", "__proto__", "constructor", "toString", "-1", "1e3", "9".repeat(30), "0_0", "1.1.1", "0000-01-01T00:00:00Z", "9999-12-31T23:59:59+23:59", "2026-02-30T00:00:00Z"];
// biome-ignore format: a list
const ODD_VALUES = [null, true, 0, -1, 0.5, 1e-9, 2 ** 31, 2 ** 32, 2 ** 53 - 1, 1e308, [], [[]], [null], {}, { toString: 1 }, { constructor: "" }];
// biome-ignore format: a list
const EXPRESSIONS = ["true", "json.n > 0", "json.a.b", "1 / 0 == 1", 'label.matches("(")', 'headers["a"] == "\\u0000"', "size(body) > 1", "json.all(k, k != '')", 'timestamp("0") > timestamp(0)', "label +"];
const TEMPLATES = ["plain", "{{ label }}", "{{ json }}", '{"n": {{ json.n }}}', '{{ "\\u0000" }}', "{{ 1 / 0 }}"];
// biome-ignore format: a list
const COMMANDS = ["DEFINE QLOCAL(#) REPLACE", "ALTER QLOCAL('a') DESCR('#')", "ALTER QLOCAL('plain') MAXDEPTH(#)", "DISPLAY QUEUE(#) ALL", "DISPLAY CHSTATUS(*)", "DELETE QLOCAL('#') PURGE", "CLEAR QLOCAL('#')", "DEFINE QALIAS(B) TARGET('#')", "START CHANNEL('#')", "#"];
// biome-ignore format: a list
const SECTIONS = ["queues: [{ name: # }]", "queues: [{ name: a, description: # }]", "managers: [{ name: # }]", "rules: [{ name: r, conditions: [#], action: { type: forward, queues: [a] } }]", "triggers: [{ name: t, queue: #, rules: [a] }]", "#: 1"];

const from = (values: readonly unknown[]): fc.Arbitrary<unknown> => fc.constantFrom(...values);
const oddText = fc.oneof({ weight: 3, arbitrary: fc.constantFrom(...ODD_TEXT) }, { weight: 1, arbitrary: fc.string() });
const odd = fc.oneof(oddText, oddText, from(ODD_VALUES));

/** Values that the tenant knows or that parse, without which few requests would get past a first check. */
function meaningful(
  key: string,
  { names, ids, receipts, credential, sourceKey }: Furniture,
): fc.Arbitrary<unknown> | undefined {
  const filled = (forms: string[], write: (word: string) => string) =>
    fc
      .tuple(fc.constantFrom(...forms), fc.oneof(fc.constantFrom(...names), oddText))
      .map(([form, word]) => form.replace("#", () => write(word)));
  const byKey: [RegExp, () => fc.Arbitrary<unknown>][] = [
    [/^(ids?|messageId|endpointId)$/, () => from(ids)],
    [/^topic$/, () => from(["events", "events", "events", "a", "SYSTEM.EVENTS"])],
    [/^customer$/, () => from(["a", "a", "*", "new"])],
    [/^receipts?$/, () => from(receipts)],
    [/manager$/i, () => from(["main", "main", "main", "main", "main", "far", "a"])],
    [/^(name|target|origin|endpoint|process|rules|alert|replyTo)$|queues?$/i, () => from(names)],
    [/^(filter|conditions)$/, () => from(EXPRESSIONS)],
    [/^(body|label|args)$/, () => from(TEMPLATES)],
    [/^contentType$/, () => from(["application/json", "text/xml", "text/plain; charset=nonsense"])],
    [/^credential$/, () => from([credential])],
    [/^key$/, () => from([sourceKey])],
    [/^script$/, () => fc.array(filled(COMMANDS, String), { maxLength: 3 }).map((lines) => lines.join("\n"))],
    [/^file$/, () => filled(SECTIONS, JSON.stringify).map((section) => `version: 1\n${section}`)],
  ];
  return byKey.find(([pattern]) => pattern.test(key))?.[1]();
}

function fitting(schema: Schema, key: string, furniture: Furniture): fc.Arbitrary<unknown> {
  const inner = (part: unknown, name = key) => fitting(part as Schema, name, furniture);
  const options =
    schema.anyOf ?? schema.oneOf ?? (Array.isArray(schema.type) && schema.type.map((type) => ({ ...schema, type })));
  if (options) return fc.oneof(...options.map((option) => inner(option)));
  if (schema.enum || "const" in schema) return from(schema.enum ?? [schema.const]);
  if (schema.properties) {
    // Or a schema with many fields would hardly ever get a sound input.
    const sparseness = Math.ceil(Object.keys(schema.properties).length / 3);
    const fields = Object.entries(schema.properties).map(([name, field]) => {
      const absent = { weight: schema.required?.includes(name) ? 0 : sparseness, arbitrary: from([undefined]) };
      return [name, fc.oneof(absent, { weight: 1, arbitrary: inner(field, name) })];
    });
    return fc.record(Object.fromEntries(fields));
  }
  const { type, format, pattern, minimum = 0, maximum = 1e9, minItems: minLength = 0 } = schema;
  if (type === "object")
    return fc.dictionary(fc.constantFrom("a", "B", "constructor", "content-type"), from(TEMPLATES));
  if (type === "array") return fc.array(inner(schema.items), { minLength, maxLength: minLength + 2 });
  if (type === "boolean") return fc.boolean();
  if (type === "null") return from([null]);
  if (type === "integer" || type === "number") return from([minimum, maximum, Math.min(maximum, minimum + 1)]);
  if (format === "uuid") return fc.uuid({ version: 4 });
  if (format === "date-time") return fc.date({ noInvalidDate: true }).map((date) => date.toISOString());
  return (
    meaningful(key, furniture) ?? (pattern ? fc.stringMatching(new RegExp(pattern)) : fc.oneof(fc.string(), oddText))
  );
}

function slotsOf(value: unknown): [Fields, string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [
    [value as Fields, key] as [Fields, string],
    ...slotsOf(inner),
  ]);
}

/** Inputs made from the schema, of which half then have one value, at any depth, replaced by an odd one. */
export function arbitraryInputs(schema: Schema, furniture: Furniture): fc.Arbitrary<Fields> {
  const mutation = fc.option(fc.tuple(fc.nat(), odd), { freq: 2 });
  return fc.tuple(fitting(schema, "", furniture), mutation).map(([made, change]) => {
    const input = structuredClone(made) as Fields;
    const slots = slotsOf(input);
    const [owner, key] = slots[(change?.[0] ?? 0) % slots.length] ?? [input, "unknown"];
    if (change) owner[key] = structuredClone(change[1]);
    return input;
  });
}

/** For each field that is not among `tried` yet, the input with each of the first `count` odd values in that field. */
export function oddVariants(input: Fields, tried: Set<string>, count: number): Fields[] {
  const variants: Fields[] = [];
  for (const [owner, key] of slotsOf(input)) {
    const kept = owner[key];
    const field = Array.isArray(owner)
      ? `${slotsOf(input).find(([parent, name]) => parent[name] === owner)?.[1]}[]`
      : key;
    if (kept === undefined || tried.has(field)) continue;
    tried.add(field);
    for (const value of [...ODD_TEXT, ...ODD_VALUES].slice(0, count)) {
      owner[key] = value;
      variants.push(structuredClone(input));
    }
    owner[key] = kept;
  }
  return variants;
}

/** Replaces whatever could name a place with one of `own`, so that nothing generated is ever called. */
export function pinAddresses(input: Fields, own: Fields): Fields {
  const pinned = structuredClone(input);
  for (const [owner, key] of slotsOf(pinned)) {
    if (/https?:/i.test(String(typeof owner[key] === "string" && owner[key]))) owner[key] = "";
    if (Object.hasOwn(own, key) && owner[key] !== undefined) owner[key] = own[key];
  }
  return pinned;
}
