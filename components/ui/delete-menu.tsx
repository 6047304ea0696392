"use client";

import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ConfirmDialog } from "./confirm-dialog.tsx";
import { DropdownMenu, MenuItem } from "./dropdown-menu.tsx";

interface DeleteMenuProps {
  /** In lower case: "channel". */
  noun: string;
  name: string;
  consequence: string;
  onDelete: () => Promise<unknown>;
  label?: string;
  /** Other items, above the one that deletes. */
  children?: ReactNode;
}

/** An object's "…" menu, which ends in deleting it after a confirmation. */
export function DeleteMenu({ noun, name, consequence, onDelete, label, children }: DeleteMenuProps): ReactNode {
  const [confirming, setConfirming] = useState(false);
  return (
    <>
      <DropdownMenu label={label}>
        {children}
        <MenuItem destructive icon={Trash2} onSelect={() => setConfirming(true)}>
          Delete {noun}
        </MenuItem>
      </DropdownMenu>
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title={`Delete ${name}?`}
        description={consequence}
        verb={`Delete ${noun}`}
        onConfirm={onDelete}
      />
    </>
  );
}
