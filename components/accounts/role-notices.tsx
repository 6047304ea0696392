"use client";

import { useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import type { Me } from "./use-me.ts";

type RoleNoticesProps = Pick<Me, "email"> & Pick<Me["tenants"][number], "name" | "role">;

/** Says that the page is read-only, and that the role, or the person who is signed in, has changed while it was open. */
export function RoleNotices({ email, name, role }: RoleNoticesProps): ReactNode {
  const queryClient = useQueryClient();
  const [known, setKnown] = useState({ email, role });
  const [change, setChange] = useState<string>();
  useEffect(() => {
    if (known.email === email && known.role === role) return;
    setKnown({ email, role });
    setChange(
      known.email === email
        ? `Your role in ${name} was changed from ${known.role} to ${role}.`
        : `This browser is now signed in as ${email}, whose role in ${name} is ${role}.`,
    );
    // What was read under the old role may be more, or less, than the new one is shown.
    queryClient.removeQueries({ type: "inactive" });
    void queryClient.invalidateQueries();
  }, [known, email, name, role, queryClient]);

  const dismiss = (
    <Button size="sm" onClick={() => setChange(undefined)}>
      Dismiss
    </Button>
  );
  return (
    <div role="status" className="space-y-2 empty:hidden">
      {change && (
        <Callout tone="warning" action={dismiss}>
          {change}
        </Callout>
      )}
      {role === "viewer" && (
        <Callout>You are a viewer of {name}, so this is read-only. An admin can change your role.</Callout>
      )}
    </div>
  );
}
