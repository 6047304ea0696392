import { SCHEMA_NAMES } from "./chosen-names.ts";
import type { Answer, Media, OpenApiDocument, Operation, Schema } from "./document.ts";
import { needsName, tagsOf } from "./portable-schema.ts";
import { pascal, singular } from "./words.ts";

/** Where a schema was met, and what it is called unless `SCHEMA_NAMES` has a name for that place. */
interface Place {
  /** Such as `ackMessages.answer`, or `Queue.triggering`. */
  key: string;
  name: string;
  /** What the names of its parts begin with. */
  stem: string;
  /** Tells a request's form from an answer's that has the same name. */
  suffix: "" | "Input" | "Patch";
  /** The name is one operation's own, so it is not lent to another whose schema is alike today. */
  unshared?: boolean;
  /** In a union's variant: the field that tells it from the others, whose values stay in place. */
  propertyName?: string;
}

/** What an operation's answer and body are called: `Queue`, `QueueList`, `QueueSettings` or `PurgeQueueInput`. */
function placeOf(id: string, method: string, part: "body" | "answer"): Place {
  const [, verb, noun = ""] = /^([a-z]*)(.*)$/.exec(id) ?? [];
  const place = { key: `${id}.${part}`, stem: singular(noun), suffix: part === "body" ? "Input" : "" } as const;
  if (part === "body") {
    if (method === "put") return { ...place, name: `${noun}Settings` };
    if (method === "patch") return { ...place, name: `${noun}Patch`, suffix: "Patch" };
    return { ...place, name: `${pascal(id)}Input`, unshared: true };
  }
  if (verb === "get") return { ...place, name: noun, stem: noun };
  if (verb === "list") return { ...place, name: `${singular(noun)}List` };
  if (method === "put" || method === "patch") return { ...place, name: `Saved${noun}` };
  // Not Response or Result, since generators make types of their own with those names.
  return { ...place, name: `${pascal(id)}Output`, unshared: true };
}

/** Moves each object, enum and union to the components, once for all the places that have the same. */
export class SchemaNames {
  readonly components: Record<string, Schema> = {};
  /** By name, the key under which `SCHEMA_NAMES` could give a better one. */
  readonly keys = new Map<string, string>();
  readonly #byShape = new Map<string, string>();

  /** A shape is named where it is first met, so the plainest places go first: `getQueue` before any list or request. */
  nameAll(paths: OpenApiDocument["paths"]): void {
    const rank = ([method, { operationId: id }]: [string, Operation]): number =>
      id.startsWith("get") ? 0 : id.startsWith("list") || method === "put" ? 1 : 2;
    const ordered = Object.values(paths)
      .flatMap((methods) => Object.entries(methods))
      .sort((a, b) => rank(a) - rank(b));
    for (const [method, { operationId, responses }] of ordered)
      for (const answer of Object.values(responses))
        this.#whole((answer as Partial<Answer>).content?.["application/json"], placeOf(operationId, method, "answer"));
    for (const [method, { operationId, requestBody }] of ordered)
      this.#whole(requestBody?.content["application/json"], placeOf(operationId, method, "body"));
    for (const [method, { operationId, parameters }] of ordered) {
      const { stem } = placeOf(operationId, method, "body");
      for (const parameter of parameters) {
        const name = stem + pascal(parameter.name);
        this.#whole(parameter, { key: `${operationId}.${parameter.name}`, name, stem: name, suffix: "Input" });
      }
    }
  }

  #whole(holder: Media | undefined, place: Place): void {
    if (holder) holder.schema = this.refer(holder.schema, place);
  }

  refer(schema: Schema, place: Place): Schema {
    if (!needsName(schema)) return this.#within(schema, place);
    const { description, default: fallback, ...shape } = schema;
    return { $ref: `#/components/schemas/${this.#nameOf(shape, place)}`, description, default: fallback };
  }

  /** For a list, a map or a value that may be null, which have no name of their own. */
  #within(schema: Schema, place: Place): Schema {
    const { items, additionalProperties: values, oneOf, anyOf } = schema;
    const one = { ...place, name: singular(place.name), stem: singular(place.stem) };
    if (items) return { ...schema, items: this.refer(items as Schema, one) };
    if (values) return { ...schema, additionalProperties: this.refer(values as Schema, one) };
    if (oneOf) return { ...schema, oneOf: oneOf.map((variant) => this.refer(variant, place)) };
    return anyOf ? { ...schema, anyOf: anyOf.map((variant) => this.refer(variant, place)) } : schema;
  }

  #nameOf(shape: Schema, place: Place): string {
    const text = JSON.stringify(shape);
    const known = this.#byShape.get(text);
    if (known) return known;
    const chosen = SCHEMA_NAMES[place.key];
    const wanted = chosen ?? place.name;
    let name = this.keys.has(wanted) ? wanted + place.suffix : wanted;
    // The document stays valid after a clash, and its test refuses the number.
    for (let number = 2; this.keys.has(name); number++) name = wanted + place.suffix + number;
    if (chosen || !place.unshared) this.#byShape.set(text, name);
    this.keys.set(name, place.key);
    const own = { ...place, name: wanted, stem: chosen?.replace(/(List|Result)$/, "") ?? place.stem };
    this.components[name] = shape.discriminator ? this.#withVariants(shape, own) : this.#withParts(shape, own);
    return name;
  }

  #withParts(shape: Schema, { name, stem, suffix, propertyName }: Place): Schema {
    if (!shape.properties) return shape;
    // All forms of an object have one key, so that one line of the table names a part in each.
    const owner = name.replaceAll(/^Saved|(Settings|Patch)$/g, "");
    const properties: Record<string, Schema> = {};
    for (const [field, schema] of Object.entries(shape.properties as Record<string, Schema>)) {
      // The `links` of a PortalLinkList are each a PortalLink.
      const part = stem.endsWith(pascal(singular(field))) ? stem : stem + pascal(field);
      const place = { key: `${owner}.${field}`, name: part, stem: part, suffix };
      properties[field] = field === propertyName ? schema : this.refer(schema, place);
    }
    return { ...shape, properties };
  }

  #withVariants({ oneOf = [], discriminator }: Schema, { name, suffix }: Place): Schema {
    const propertyName = discriminator?.propertyName ?? "";
    const mapping: Record<string, string> = {};
    const variants = oneOf.map((variant) => {
      const tags = tagsOf(variant, propertyName);
      const own = pascal(tags[0] ?? "") + name;
      const reference = this.refer(variant, { key: `${name}.${tags[0]}`, name: own, stem: own, suffix, propertyName });
      for (const tag of tags) mapping[tag] = reference.$ref as string;
      return reference;
    });
    return { oneOf: variants, discriminator: { propertyName, mapping } };
  }
}
