"use client";

import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Deletable, DeleteDialog } from "../deletion/delete-dialog.tsx";
import { DropdownMenu, MenuItem } from "./dropdown-menu.tsx";

interface DeleteMenuProps extends Deletable {
  label?: string;
  /** Other items, above the one that deletes. */
  children?: ReactNode;
}

/** An object's "…" menu, which ends in deleting it after a confirmation. */
export function DeleteMenu({ label, children, ...object }: DeleteMenuProps): ReactNode {
  const [confirming, setConfirming] = useState(false);
  return (
    <>
      <DropdownMenu label={label}>
        {children}
        <MenuItem destructive icon={Trash2} onSelect={() => setConfirming(true)}>
          Delete {object.noun}
        </MenuItem>
      </DropdownMenu>
      {confirming && <DeleteDialog {...object} onClose={() => setConfirming(false)} />}
    </>
  );
}
