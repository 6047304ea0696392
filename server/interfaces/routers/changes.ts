import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import { type Definition, type Entry, livesOnManager } from "../../catalog/kinds.ts";
import { Etag, NextCursor } from "../../catalog/listing.ts";
import { etagOf } from "../../catalog/precondition.ts";
import { ManagerRef, TenantRef } from "../../catalog/refs.ts";
import { type ShownKind, storedKindOf } from "../../catalog/shown-kind.ts";
import { watchedName } from "../../catalog/watched-queue.ts";
import { getTopic } from "../../delivery/topics/define-topic.ts";
import type { Caller } from "../../engine/caller.ts";
import { BacklogShown } from "../../history/search/confirmed-backlog.ts";
import type { QueuePermission } from "../../identity/tenants/grants.ts";
import { Refusal } from "../../platform/errors.ts";
import { permitted, permittedOnQueue, permittedSomewhere } from "../api/procedures.ts";
import { save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { ChangeView, changeView } from "../changes/change-view.ts";
import { putBack } from "../changes/put-back.ts";
import { readChanges } from "../changes/read-changes.ts";
import { SECTIONS, type Section } from "../configuration/sections.ts";

const ChangeId = z.string().regex(/^\d{1,18}$/, "must be a change's id");

const PutBack = z.object({
  etag: Etag,
  putBack: z.array(z.string()).describe("The fields that have their earlier values again."),
  skipped: z.array(z.string()).describe("The fields that go with a secret, or no longer apply."),
});

/** Permissions on a trigger are those on its queue, which is known only once the trigger has been found. */
function allowed({ scope, catalog }: Caller, permission: QueuePermission, object: Definition): Definition {
  if (object.kind === "trigger") scope.require(permission, watchedName(catalog, object as Entry<"trigger">));
  return object;
}

/** The two procedures that every kind of object has for its history. They need what `get` and `patch` need. */
export function changeProcedures(noun: ShownKind) {
  const kind = storedKindOf(noun);
  const section = SECTIONS.find((it) => it.kind === kind) as Section;
  const needing = kind === "queue" ? permittedOnQueue : kind === "trigger" ? permittedSomewhere : permitted;
  // One type for all kinds, so that the dashboard has one component for them.
  const Ref = (livesOnManager(kind) ? ManagerRef : TenantRef) as typeof ManagerRef;
  const path = `/v1/${noun === "topic" ? "topics" : section.key}/:name/changes` as const;
  const get = (catalog: Catalog, ref: ManagerRef): Definition =>
    noun === "topic" ? getTopic<Definition<"queue">>(catalog, ref) : catalog.get(kind, ref);
  return {
    changes: needing("peek", `GET ${path}`, `List the ${noun}'s changes, the newest first`)
      .input(Ref.extend({ cursor: ChangeId.nullish(), limit: z.int().min(1).max(100).default(20) }))
      .output(z.object({ changes: z.array(ChangeView), nextCursor: NextCursor, etag: Etag }))
      .query(async ({ ctx, input: { cursor, limit, ...ref } }) => {
        const find = (): Definition => allowed(ctx, "peek", get(ctx.catalog, ref));
        const found = await readChanges(ctx, find(), cursor, limit + 1);
        // Read again, so that the fields' states take in every change that is listed.
        await ctx.services.catalogs.fresh(ctx.scope.tenantId);
        const object = find();
        const changes = found.slice(0, limit).map((change) => changeView(object, change));
        return { changes, nextCursor: found[limit]?.id ?? null, etag: etagOf(object) };
      }),

    putBack: versioned(kind, needing("manage", `POST ${path}/:id/put-back`, `Undo one of the ${noun}'s changes`))
      .input(
        Ref.extend({
          id: ChangeId,
          overwrite: z.boolean().default(false).describe("Also put back fields that have been changed again since."),
          ...((["rule", "trigger", "queue"].includes(noun) ? BacklogShown : {}) as typeof BacklogShown),
        }),
      )
      .output(savedOf(PutBack))
      .mutation(async ({ ctx, input: { id, overwrite, preview, ...ref } }) => {
        const seen = allowed(ctx, "manage", get(ctx.catalog, ref));
        const [change] = await readChanges(ctx, seen, id, 1);
        const missing = new Refusal("not_found", `The ${noun} "${ref.name}" has no change ${id}.`);
        if (change?.id !== id) throw missing;
        let outcome: ReturnType<typeof putBack>;
        return save(
          ctx,
          (_, saved) => ({ ...outcome, etag: etagOf(saved) }),
          (draft) => {
            const object = draft.stored(kind, ref);
            // It may have been deleted, and even made again, while the change was being read.
            if (object?.createdVersion !== seen.createdVersion) throw missing;
            outcome = putBack(draft, section, object, change, overwrite);
          },
          preview,
        );
      }),
  };
}
