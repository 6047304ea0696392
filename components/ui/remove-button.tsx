"use client";

import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "./button.tsx";
import { ConfirmDialog } from "./confirm-dialog.tsx";

interface RemoveButtonProps {
  verb: "Remove" | "Revoke";
  /** In lower case: "token". */
  noun: string;
  name: string;
  consequence: string;
  onConfirm: () => Promise<unknown>;
  /** Shown in the confirmation. */
  children?: ReactNode;
}

/** The button at the end of a row that takes away its access, after a confirmation. */
export function RemoveButton({ verb, noun, name, consequence, onConfirm, children }: RemoveButtonProps): ReactNode {
  const [confirming, setConfirming] = useState(false);
  return (
    <>
      <IconButton changes size="sm" icon={Trash2} label={`${verb} ${name}`} onClick={() => setConfirming(true)} />
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title={`${verb} ${name}?`}
        description={consequence}
        verb={`${verb} ${noun}`}
        onConfirm={onConfirm}
      >
        {children}
      </ConfirmDialog>
    </>
  );
}
