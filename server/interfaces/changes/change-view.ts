import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { type FieldChange, fieldChanges, hasPlaceFor, valueAt } from "../../../common/field-changes.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { Time } from "../../platform/clock.ts";
import type { RecordedChange } from "./read-changes.ts";

const ChangedField = z.object({
  path: z.array(z.string()).describe('Such as ["triggering", "depth"].'),
  before: z.unknown().optional().describe("Left out where the field was not set."),
  after: z.unknown().optional(),
  now: z.unknown().optional(),
  state: z
    .enum(["inEffect", "undone", "changedAgain", "gone", "secret"])
    .describe(
      "inEffect: as this change left it. undone: as it was before. changedAgain: neither. gone: the group that held it has been removed or replaced. secret: it goes with a secret. The last two are never put back.",
    ),
});
export type ChangedField = z.infer<typeof ChangedField>;

export const ChangeView = z.object({
  id: z.string(),
  at: Time,
  author: z.string().describe("A person's address, or a token's name."),
  authorType: z.enum(["user", "token", "system", "customer"]),
  action: z.enum(["created", "updated"]),
  summary: z.string().describe("The names of the fields that changed."),
  secretsChanged: z.boolean().describe("A secret, a credential or a header's value changed. None is ever shown."),
  fields: z.array(ChangedField),
});

/** No earlier secret is kept, so to undo one of these would need a value that is gone, or discard the present one. */
function goesWithSecret({ kind }: Entry, path: string[]): boolean {
  const own = kind === "endpoint" ? path : kind === "subscription" && path[0] === "webhook" ? path.slice(1) : [];
  return own[0] === "headers" || own.join(".") === "auth";
}

function stateOf(object: Entry, change: RecordedChange, { path, before, after }: FieldChange): ChangedField["state"] {
  if (goesWithSecret(object, path)) return "secret";
  if (!hasPlaceFor(path, object.settings, change.after)) return "gone";
  const now = valueAt(object.settings, path);
  if (isDeepStrictEqual(now, after)) return "inEffect";
  return isDeepStrictEqual(now, before) ? "undone" : "changedAgain";
}

/** What the change did to each field, and what has become of that in the object as it is now. */
export function changedFields(object: Entry, change: RecordedChange): ChangedField[] {
  // Only Signalbox sets `switchedOff`, which follows the webhook's `paused`.
  const fields = fieldChanges(change.before ?? change.after, change.after).filter(
    ({ path }) => path[0] !== "switchedOff",
  );
  return fields.map((field) => ({
    ...field,
    now: valueAt(object.settings, field.path),
    state: stateOf(object, change, field),
  }));
}

export function namesOf(fields: ChangedField[]): string[] {
  return fields.map(({ path }) => path.join("."));
}

export function changeView(object: Entry, change: RecordedChange): z.infer<typeof ChangeView> {
  const { id, at, actor, before, secretsChanged } = change;
  const fields = changedFields(object, change);
  return {
    ...{ id, at: at.toISOString(), author: actor.name, authorType: actor.type, secretsChanged, fields },
    action: before ? "updated" : "created",
    summary: [...namesOf(fields), ...(secretsChanged ? ["secrets"] : [])].join(", "),
  };
}
