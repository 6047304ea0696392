import type { Catalog } from "../../catalog/catalog.ts";
import { requireRoom } from "../../catalog/change-settings.ts";
import type { Change, Draft } from "../../catalog/draft.ts";
import { type CountQuota, type Entry, type Kind, quotaOf } from "../../catalog/kinds.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Command } from "./command.ts";
import { OBJECT_TYPES, ownEndpoint, type TypeName } from "./object-types.ts";
import type { Outcome } from "./report.ts";
import type { Depth, Edit } from "./session.ts";
import { BASE_TOPIC } from "./topic-types.ts";

/** How many more objects a draft has than the catalog, by the quota that they count against. */
export type Added = Partial<Record<CountQuota, number>>;

/** The objects that a command can create, delete or give another type. */
function objectsOf({ type, name }: Command, manager: string): (ManagerRef & { kind: Kind })[] {
  const own = { kind: OBJECT_TYPES[type as TypeName].kind, name, manager };
  if (type === "TOPIC" || type === "SUB") return [own, { kind: "queue", name: BASE_TOPIC, manager }];
  return own.kind === "process" ? [own, { kind: "endpoint", name: ownEndpoint(own), manager: "" }] : [own];
}

/**
 * Saving a draft refuses it as a whole if it goes over the quota or takes a queue from under its messages. This asks
 * the same of each command, so that a dry run, which saves nothing, fails the commands that a real run fails.
 */
export class CheckedEdits {
  added: Added;
  readonly #draft: Draft;
  readonly #catalog: Catalog;
  readonly #depths: Map<string, Depth>;

  constructor(draft: Draft, catalog: Catalog, depths: Map<string, Depth>, added: Added) {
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
    const changes = (): Change[] => find().map((after, index) => ({ before: before[index], after }));
    try {
      const outcome = edit(draft);
      this.#check(changes());
      return outcome;
    } catch (error) {
      for (const { before, after } of changes()) {
        if (before === after) continue;
        if (before) draft.put(before.kind, before, before.settings, before.sealed);
        else if (after) draft.remove(after.kind, after);
      }
      throw error;
    }
  }

  #check(changes: Change[]): void {
    const { before, after } = changes[0] as { before?: Entry<"queue">; after?: Entry<"queue"> };
    const depth = before?.kind === "queue" ? (this.#depths.get(before.name)?.depth ?? 0) : 0;
    if (depth > 0 && before?.settings.type !== after?.settings.type)
      throw new Refusal("in_use", `The queue "${before?.name}" still holds ${depth} message(s). CLEAR it first.`);
    const added = { ...this.added };
    for (const { before, after } of changes) {
      const entry = after ?? before;
      if (!entry || (before && after)) continue;
      const quota = quotaOf(entry.kind);
      added[quota] = (added[quota] ?? 0) + (after ? 1 : -1);
      if (after) requireRoom(this.#catalog, quota, added[quota]);
    }
    this.added = added;
  }
}
