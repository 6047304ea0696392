import { crc32 } from "node:zlib";
import { writeEtag } from "../../common/etag.ts";
import { Refusal } from "../platform/errors.ts";
import type { Draft } from "./draft.ts";
import type { Definition, Kind, Ref } from "./kinds.ts";

/** What the caller believes of the object that it changes, in the words of HTTP's conditional requests. */
export interface Precondition {
  kind: Kind;
  ref: Ref;
  /** The object has one of these etags. `*` is any, so long as it exists. */
  ifMatch?: string[];
  /** The object has none of these etags. With `*`, it does not exist. */
  ifNoneMatch?: string[];
}

export function etagOf({ createdVersion, revision, updatedAt, sealed }: Omit<Definition, "settings">): string {
  return writeEtag({ created: createdVersion, revision, updatedAt, secrets: crc32(sealed ?? "") });
}

/** Call it on the draft that is to be saved. That holds the tenant's lock, so nothing comes between check and write. */
export function requirePrecondition(draft: Draft, { kind, ref, ifMatch, ifNoneMatch }: Precondition): void {
  const found = draft.stored(kind, ref);
  const isAmong = (etags: string[]): boolean => !!found && (etags.includes("*") || etags.includes(etagOf(found)));
  const subject = `The ${kind} "${ref.name}"`;
  if (ifMatch && !isAmong(ifMatch)) {
    const cause = found ? "has changed since you read it. Look at it again first" : "no longer exists";
    throw new Refusal("precondition_failed", `${subject} ${cause}. Nothing was done.`);
  }
  if (ifNoneMatch && isAmong(ifNoneMatch))
    throw new Refusal("precondition_failed", `${subject} already exists.`, { field: "name" });
}
