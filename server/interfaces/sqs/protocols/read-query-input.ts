import { z } from "zod";
import { reservedKey } from "../../http/parse-json.ts";
import { invalid, missing } from "../parameter-errors.ts";
import { wholeNumberIn } from "../whole-number.ts";
import type { Field } from "./form-fields.ts";
import { itemName, MAP_KEYS } from "./query-names.ts";

/** The deepest is SendMessageBatchRequestEntry.1.MessageAttribute.1.Value.StringListValue.1. */
const MAX_NAME_PARTS = 8;

/** The fields whose dotted names begin alike. */
interface Branch {
  value?: string;
  below: Map<string, Branch>;
}

function treeOf(fields: Field[]): Branch {
  const root: Branch = { below: new Map() };
  for (const [name, value] of fields) {
    let branch = root;
    for (const part of name.split(".", MAX_NAME_PARTS)) {
      const next = branch.below.get(part) ?? { below: new Map() };
      branch.below.set(part, next);
      branch = next;
    }
    if (branch.value !== undefined && branch.value !== value)
      throw invalid(`The parameter ${name} is given twice, with different values.`);
    branch.value = value;
  }
  return root;
}

/** Items are numbered, though a single one need not be. `Name=` is how clients write a list with none. */
function itemsOf(list: Branch): Branch[] {
  const numbered = [...list.below].filter(([part]) => /^\d+$/.test(part)).sort(([a], [b]) => Number(a) - Number(b));
  const unnumbered = Boolean(list.value) || numbered.length < list.below.size;
  return [...(unnumbered ? [list] : []), ...numbered.map(([, item]) => item)];
}

function readMap(action: string, member: string, schema: z.ZodRecord, items: Branch[]): object {
  const keyName = MAP_KEYS[member] ?? "Name";
  const entries = items.map(({ below }) => {
    const [key, value] = [below.get(keyName)?.value, below.get("Value")];
    if (key === "__proto__") throw reservedKey();
    if (key !== undefined && value) return [key, readValue(action, schema.valueType, value)];
    throw missing(`${itemName(action, member)}.${key === undefined ? keyName : "Value"}`);
  });
  return Object.fromEntries(entries);
}

function readMember(action: string, member: string, declared: z.core.$ZodType, { below }: Branch): unknown {
  let schema = declared;
  while (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) schema = schema.unwrap();
  if (!(schema instanceof z.ZodArray || schema instanceof z.ZodRecord)) {
    const branch = below.get(member);
    return branch && readValue(action, schema, branch);
  }
  // AWS's own examples sometimes use the plural.
  const item = itemName(action, member);
  const lists = [...new Set([item, `${item}s`, member])].flatMap((name) => below.get(name) ?? []);
  const items = lists.flatMap(itemsOf);
  if (schema instanceof z.ZodRecord) return lists.length > 0 ? readMap(action, member, schema, items) : undefined;
  // Some clients write nothing for an empty list, so one that is required is never missing.
  if (lists.length === 0 && schema !== declared) return undefined;
  const { element } = schema;
  return items.map((branch) => readValue(action, element, branch));
}

function readValue(action: string, schema: z.core.$ZodType, branch: Branch): unknown {
  const { value } = branch;
  if (schema instanceof z.ZodNumber) return value === undefined ? value : wholeNumberIn(value);
  if (!(schema instanceof z.ZodObject)) return value;
  const members: Record<string, unknown> = {};
  for (const [member, declared] of Object.entries(schema.shape)) {
    const read = readMember(action, member, declared, branch);
    if (read !== undefined) members[member] = read;
  }
  return members;
}

/** The input that the JSON protocol would have carried. The schema tells numbers, lists and maps from text. */
export function readQueryInput(action: string, schema: z.ZodType, fields: Field[]): object {
  return readValue(action, schema, treeOf(fields)) as object;
}
