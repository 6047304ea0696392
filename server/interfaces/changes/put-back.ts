import { undoFields } from "../../../common/field-changes.ts";
import type { Draft } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { invalidInput, Refusal } from "../../platform/errors.ts";
import type { Section } from "../configuration/sections.ts";
import { type ChangedField, changedFields, namesOf } from "./change-view.ts";
import type { RecordedChange } from "./read-changes.ts";

function whyNothingToDo({ before }: RecordedChange, fields: ChangedField[]): string {
  if (!before) return "That change created the object. To undo it, delete the object.";
  if (fields.every(({ state }) => state === "secret"))
    return "That change concerns only secrets, and earlier ones are not kept. Edit the object instead.";
  return "There is nothing to put back: that change's fields are as they were before it, or no longer apply.";
}

/**
 * Gives the change's fields the values that they had before it, through the same code as any other edit of the object.
 * Returns the names of those that it put back, and of those that it could not.
 */
export function putBack(
  draft: Draft,
  section: Section,
  object: Entry,
  change: RecordedChange,
  overwrite: boolean,
): { putBack: string[]; skipped: string[] } {
  const fields = changedFields(object, change);
  const having = (...states: ChangedField["state"][]): ChangedField[] =>
    fields.filter(({ state }) => states.includes(state));
  const again = namesOf(having("changedAgain"));
  if (again.length > 0 && !overwrite) {
    const advice = "Give overwrite to undo the later change too.";
    throw new Refusal("conflict", `Changed again since: ${again.join(", ")}. ${advice}`, { field: again[0] });
  }
  const undone = having("inEffect", "changedAgain");
  if (undone.length === 0) throw new Refusal("conflict", whyNothingToDo(change, fields));

  const { kind, name, manager, settings, sealed } = object;
  // A queue keeps the `sqs` settings that a save leaves out.
  const earlier = { ...("sqs" in settings && { sqs: null }), ...undoFields(settings, undone) };
  const input = section.input.safeParse({ ...earlier, name, ...(manager && { manager }) });
  if (!input.success) throw invalidInput(input.error);
  section.define(draft, input.data);
  if (draft.get(kind, object).sealed !== sealed)
    throw new Refusal("conflict", `Putting that back would discard the ${kind}'s credentials. Edit it instead.`);
  return { putBack: namesOf(undone), skipped: namesOf(having("gone", "secret")) };
}
