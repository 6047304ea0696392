import type { ReactNode } from "react";
import { Callout } from "../ui/callout.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { DoneButton } from "../ui/done-button.tsx";

/** Takes the place of the form that has made an endpoint or a subscription's webhook. */
export function CreatedWithSecret({
  name,
  secret,
  onDone,
}: {
  name: string;
  secret?: string;
  onDone: () => void;
}): ReactNode {
  return (
    <>
      <Callout tone="success" title={`${name} was created. Copy its signing secret`}>
        Your receiver uses it to verify each call. To see it again you must reveal it, which is audited.
      </Callout>
      {secret && <CodeBlock label="signing secret" code={secret} />}
      <DoneButton autoFocus onClick={onDone} />
    </>
  );
}
