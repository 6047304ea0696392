type Members = Record<string, unknown>;

/** Gives a function that copies a part of the document with each `$ref` replaced by what it points to. */
export function referenceResolver(document: object): (part: unknown) => unknown {
  const targets = new Map<string, Members>();

  function targetOf(reference: string): Members {
    let target = targets.get(reference);
    if (!target) {
      const keys = reference.split("/").slice(1);
      target = resolve(keys.reduce((parent, key) => parent[key] as Members, document as Members)) as Members;
      targets.set(reference, target);
    }
    return target;
  }

  function resolve(part: unknown): unknown {
    if (Array.isArray(part)) return part.map(resolve);
    if (typeof part !== "object" || part === null) return part;
    const members = part as Members;
    const copy = typeof members.$ref === "string" ? { ...targetOf(members.$ref) } : {};
    for (const key in members) if (key !== "$ref") copy[key] = resolve(members[key]);
    return copy;
  }

  return resolve;
}
