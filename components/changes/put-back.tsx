"use client";

import type { ReactNode } from "react";
import { undoFields, valueAt } from "../../common/field-changes.ts";
import type { ShownKind } from "../../server/catalog/shown-kind.ts";
import { useAction } from "../api/use-action.ts";
import { useBacklogWarning } from "../triggers/use-backlog-warning.tsx";
import { Callout } from "../ui/callout.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { pluralise } from "../ui/format.ts";
import type { Change } from "./authors.ts";
import { labelOf } from "./describe-fields.ts";
import { Differences } from "./differences.tsx";
import { useProcedures, type Versioned } from "./use-object.ts";

type Field = Change["fields"][number];

export function canBePutBack({ state }: Field): boolean {
  return state === "inEffect" || state === "changedAgain";
}

/** The labels of the change's fields that are in this state. */
export function fieldsThatAre(kind: ShownKind, { fields }: Change, wanted: Field["state"]): string {
  return fields
    .filter(({ state }) => state === wanted)
    .map(({ path }) => labelOf(kind, path))
    .join(", ");
}

interface PutBackProps {
  kind: ShownKind;
  /** With the etag that came with `change`, so that no more is undone than this dialog shows. */
  object: Versioned;
  change: Change;
  onClose: () => void;
}

export function PutBack({ kind, object, change, onClose }: PutBackProps): ReactNode {
  const { name, manager, etag } = object;
  const backlog = useBacklogWarning();
  const putBack = useAction(useProcedures(kind).putBack.mutationOptions(), {
    success: ({ putBack }) => `Put back ${pluralise(putBack.length, "setting")}`,
  });
  const fields = change.fields
    .filter(canBePutBack)
    .map(({ path, now, before }) => ({ path, before: now, after: before }));
  const again = fieldsThatAre(kind, change, "changedAgain");
  const gone = fieldsThatAre(kind, change, "gone");
  const secret = fieldsThatAre(kind, change, "secret");

  async function confirm(): Promise<void> {
    const input = { name, manager, id: change.id, overwrite: again !== "", ifMatch: etag };
    if (kind === "rule" || kind === "trigger" || kind === "queue") {
      const undone = undoFields(object, change.fields.filter(canBePutBack));
      const patch = Object.fromEntries(fields.map(({ path: [key = ""] }) => [key, valueAt(undone, [key])]));
      const asked = kind === "rule" ? { rule: { name, ...patch } } : { [kind]: { name, manager, ...patch } };
      await backlog.confirm(asked, "Put back", (preview) => putBack.submit({ ...input, preview }));
    } else await putBack.submit(input);
  }

  return (
    <ConfirmDialog
      open
      destructive={false}
      onOpenChange={onClose}
      title={`Put back this change to ${name}?`}
      description="Only these settings change. It applies at once, and is recorded as a new change."
      verb={again ? "Put back anyway" : "Put back"}
      onConfirm={confirm}
    >
      <Differences kind={kind} fields={fields} />
      {again && <Callout tone="warning">Changed again since: {again}. Putting back undoes that too.</Callout>}
      {gone && <Callout>No longer there, so not put back: {gone}.</Callout>}
      {(secret || change.secretsChanged) && (
        <Callout>
          Earlier secrets are not kept, so{" "}
          {secret ? `these stay as they are: ${secret}` : "its secrets stay as they are"}.
        </Callout>
      )}
      {backlog.dialog}
    </ConfirmDialog>
  );
}
