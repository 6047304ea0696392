"use client";

import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Interruption } from "../../../components/portal/layout.tsx";
import { Button } from "../../../components/ui/button.tsx";

/** The dashboard's error page has a link to the overview, which must never be shown in a frame. */
export default function PortalError({ retry }: { retry: () => void }): ReactNode {
  return (
    <Interruption
      icon={TriangleAlert}
      title="This page could not be shown"
      action={<Button onClick={retry}>Try again</Button>}
    >
      This has no effect on the events that are sent to you.
    </Interruption>
  );
}
