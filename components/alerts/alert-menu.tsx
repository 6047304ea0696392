"use client";

import { Bell, BellOff, History } from "lucide-react";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { useSwitch } from "../changes/use-object.ts";
import { DeleteMenu } from "../ui/delete-menu.tsx";
import { MenuItem, MenuSeparator } from "../ui/dropdown-menu.tsx";
import type { Alert } from "./alert-types.ts";

export function AlertMenu({ name, enabled, etag }: Pick<Alert, "name" | "enabled" | "etag">): ReactNode {
  const { alerts } = useTRPC();
  const [{ of }, setUrl] = useUrlState({ of: "" });
  const patch = useAction(useSwitch("alert", { name, etag }, alerts.patch.mutationOptions()), {
    success: (alert) => (alert.enabled ? "Alert enabled" : "Alert disabled"),
  });
  const remove = useAction(alerts.delete.mutationOptions(), {
    success: "Alert deleted",
    onSuccess: () => of === name && setUrl({ of: "" }),
  });
  return (
    <DeleteMenu
      label={`Actions for ${name}`}
      noun="alert"
      name={name}
      consequence="It stops watching. It sends nothing more, not even a recovery."
      onDelete={() => remove.submit({ name, ifMatch: etag })}
    >
      <MenuItem changes icon={enabled ? BellOff : Bell} onSelect={() => patch.run({ name, enabled: !enabled })}>
        {enabled ? "Disable" : "Enable"}
      </MenuItem>
      <MenuItem icon={History} onSelect={() => setUrl({ of: name })}>
        Show only its notifications
      </MenuItem>
      <MenuSeparator />
    </DeleteMenu>
  );
}
