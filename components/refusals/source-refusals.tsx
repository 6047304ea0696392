import type { ReactNode } from "react";
import type { Source } from "../sources/providers.ts";
import { SecretForm } from "../sources/source-setup.tsx";
import { Card } from "../ui/card.tsx";
import { ObjectRefusals } from "./object-refusals.tsx";
import { RecoverRefused } from "./recover-refused.tsx";

export function SourceRefusals({ source }: { source: Source }): ReactNode {
  return (
    <ObjectRefusals filter={{ source: source.name, manager: source.manager }}>
      <div className="grid items-start gap-4 lg:grid-cols-[3fr_2fr]">
        <RecoverRefused source={source} />
        <Card title="If the secret is wrong">
          <SecretForm source={source} />
        </Card>
      </div>
    </ObjectRefusals>
  );
}
