"use client";

import { Eraser } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Timeline } from "../timeline/timeline-data.ts";
import { DropdownMenu, MenuItem } from "../ui/dropdown-menu.tsx";
import { type ErasedKeys, EraseMessages } from "./erase-messages.tsx";

export function EraseMenu({ message: { id, group, correlationId, erasedAt } }: Pick<Timeline, "message">): ReactNode {
  const [keys, setKeys] = useState<ErasedKeys | null>(null);
  const item = (label: string, chosen: ErasedKeys): ReactNode => (
    <MenuItem destructive icon={Eraser} disabled={erasedAt !== undefined} onSelect={() => setKeys(chosen)}>
      {label}
    </MenuItem>
  );
  return (
    <>
      <DropdownMenu>
        {item("Erase this message", { id })}
        {group && item("Erase its group", { group })}
        {correlationId && item("Erase its correlation id", { correlationId })}
      </DropdownMenu>
      {keys && <EraseMessages keys={keys} onClose={() => setKeys(null)} />}
    </>
  );
}
