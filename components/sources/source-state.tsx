import type { ReactNode } from "react";
import { StateBadge } from "../ui/state-badge.tsx";
import type { Source } from "./providers.ts";

export function SourceState({ hasSecret }: Pick<Source, "hasSecret">): ReactNode {
  return <StateBadge tone={hasSecret ? "success" : "warning"}>{hasSecret ? "Ready" : "Needs a secret"}</StateBadge>;
}
