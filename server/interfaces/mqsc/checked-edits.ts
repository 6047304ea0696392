import type { Catalog } from "../../catalog/catalog.ts";
import type { Change, Draft } from "../../catalog/draft.ts";
import type { Entry, Kind } from "../../catalog/kinds.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Command } from "./command.ts";
import { OBJECT_TYPES, ownEndpoint, type TypeName } from "./object-types.ts";
import type { Outcome } from "./report.ts";
import type { Depth, Edit } from "./session.ts";

/** The objects that a command can create, delete or give another type. */
function objectsOf({ type, name }: Command, manager: string): (ManagerRef & { kind: Kind })[] {
  const own = { kind: OBJECT_TYPES[type as TypeName].kind, name, manager };
  return own.kind === "process" ? [own, { kind: "endpoint", name: ownEndpoint(own), manager: "" }] : [own];
}

/**
 * Saving a draft refuses it as a whole if it goes over the quota or takes a queue from under its messages. This asks
 * the same of each command, so that a dry run, which saves nothing, fails the commands that a real run fails.
 */
export class CheckedEdits {
  /** How many more objects the draft has than the catalog. */
  added: number;
  readonly #draft: Draft;
  readonly #catalog: Catalog;
  readonly #depths: Map<string, Depth>;

  constructor(draft: Draft, catalog: Catalog, depths: Map<string, Depth>, added: number) {
    this.#draft = draft;
    this.#catalog = catalog;
    this.#depths = depths;
    this.added = added;
  }

  /** Changes the draft only if it does not throw. */
  make(command: Command, manager: string, edit: Edit): Outcome {
    const draft = this.#draft;
    const objects = objectsOf(command, manager);
    const find = (): (Entry | undefined)[] => objects.map(({ kind, name, manager }) => draft.find(kind, name, manager));
    const before = find();
    const outcome = edit(draft);
    const changes = find().map((after, index): Change => ({ before: before[index], after }));
    try {
      this.#check(changes);
    } catch (error) {
      for (const { before, after } of changes) {
        if (before) draft.put(before.kind, before, before.settings, before.sealed);
        else if (after) draft.remove(after.kind, after);
      }
      throw error;
    }
    return outcome;
  }

  #check(changes: Change[]): void {
    const { before, after } = changes[0] as { before?: Entry<"queue">; after?: Entry<"queue"> };
    const depth = before?.kind === "queue" ? (this.#depths.get(before.name)?.depth ?? 0) : 0;
    if (depth > 0 && before?.settings.type !== after?.settings.type)
      throw new Refusal("in_use", `The queue "${before?.name}" still holds ${depth} message(s). CLEAR it first.`);
    const more = changes.reduce((sum, change) => sum + Number(!change.before) - Number(!change.after), 0);
    const { objects } = this.#catalog.tenant.quotas;
    if (more > 0 && this.#catalog.objectCount + this.added + more > objects)
      throw new Refusal(
        "quota_exceeded",
        `The tenant's quota is ${objects} objects. Delete some, or ask the operator.`,
      );
    this.added += more;
  }
}
