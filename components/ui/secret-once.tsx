import type { ReactNode } from "react";
import { Callout } from "./callout.tsx";
import { CodeBlock } from "./code-block.tsx";

/** `label` is in lower case: "signing secret". */
export function SecretOnce({ label, secret }: { label: string; secret: string }): ReactNode {
  return (
    <Callout tone="warning" title={`Copy this ${label} now`}>
      <p data-shown-once className="mb-2">
        It will not be shown again.
      </p>
      <CodeBlock label={label} code={secret} />
    </Callout>
  );
}
