"use client";

import type { ReactNode } from "react";
import { problemOf } from "../components/api/problem.ts";
import { paths } from "../components/shell/paths.ts";
import { StandalonePage } from "../components/shell/standalone-page.tsx";
import { Button, ButtonLink } from "../components/ui/button.tsx";

export default function PageError({ error, retry }: { error: unknown; retry: () => void }): ReactNode {
  return (
    <StandalonePage title="This page could not be shown" description={problemOf(error).detail}>
      <Button variant="primary" onClick={retry}>
        Try again
      </Button>
      <ButtonLink href={paths.overview}>Go to the overview</ButtonLink>
    </StandalonePage>
  );
}
