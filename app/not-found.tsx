import type { ReactNode } from "react";
import { paths } from "../components/shell/paths.ts";
import { StandalonePage } from "../components/shell/standalone-page.tsx";
import { ButtonLink } from "../components/ui/button.tsx";

export default function NotFound(): ReactNode {
  return (
    <StandalonePage title="Page not found" description="Nothing is at this address. Check it for a typing mistake.">
      <ButtonLink href={paths.overview} variant="primary">
        Go to the overview
      </ButtonLink>
    </StandalonePage>
  );
}
