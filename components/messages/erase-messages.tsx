"use client";

import type { ReactNode } from "react";
import { type Inputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { usePreview } from "../api/use-preview.ts";
import { Callout } from "../ui/callout.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { pluralise } from "../ui/format.ts";

export type ErasedKeys = Omit<Inputs["recovery"]["erase"], "dryRun" | "preview">;

function andRefusals({ refusals }: { refusals: number }): string {
  return refusals > 0 ? ` and ${pluralise(refusals, "refused request")}` : "";
}

export function EraseMessages({ keys, onClose }: { keys: ErasedKeys; onClose: () => void }): ReactNode {
  const options = useTRPC().recovery.erase.mutationOptions();
  const { shown, failure, confirm } = usePreview(options, keys);
  const erase = useAction(options, {
    success: (erased) => `Erased ${pluralise(erased.count, "message")}${andRefusals(erased)}`,
  });
  const shared = keys.group === undefined ? `correlation id “${keys.correlationId}”` : `group “${keys.group}”`;
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title={keys.id ? "Erase this message?" : `Erase the messages with the ${shared}?`}
      description="Bodies and properties go from every queue, and from the messages that were made from them. A tombstone stays. This cannot be undone."
      verb={shown ? `Erase ${pluralise(shown.count, "message")}${andRefusals(shown)}` : "Erase"}
      onConfirm={() => confirm(({ preview }) => erase.submit({ ...keys, preview }))}
    >
      {!keys.id && <p className="text-muted text-xs">Messages that arrive after this count are left alone.</p>}
      {failure && <Callout tone="danger">{failure}</Callout>}
    </ConfirmDialog>
  );
}
