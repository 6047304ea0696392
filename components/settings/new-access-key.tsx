"use client";

import { type ReactNode, useState } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Code, CodeBlock } from "../ui/code-block.tsx";
import { DoneButton } from "../ui/done-button.tsx";
import { SecretOnce } from "../ui/secret-once.tsx";
import { useOrigin } from "../ui/use-origin.ts";
import { TokenForm } from "./token-form.tsx";

type Made = Outputs["accounts"]["accessKeys"]["create"];

export function NewAccessKey({ onClose }: { onClose: () => void }): ReactNode {
  const origin = useOrigin();
  const [key, setKey] = useState<Made>();
  const create = useAction(useTRPC().accounts.accessKeys.create.mutationOptions(), { onSuccess: setKey });
  if (!key) return <TokenForm noun="access key" onSubmit={create.submit} onCancel={onClose} />;
  const commands = [
    `export AWS_ACCESS_KEY_ID=${key.accessKeyId}`,
    `export AWS_SECRET_ACCESS_KEY=${key.secretAccessKey}`,
    `aws sqs list-queues --region us-east-1 --endpoint-url ${origin}`,
  ];
  return (
    <div className="flex flex-col gap-4">
      <div className="space-y-2">
        <p>Access key id</p>
        <CodeBlock label="access key id" code={key.accessKeyId} />
      </div>
      <SecretOnce label="secret access key" secret={key.secretAccessKey} />
      <div className="space-y-2">
        <p>
          Give any SQS client this key and the endpoint <Code>{origin}</Code>. Any region will do. To try it:
        </p>
        <CodeBlock label="commands" code={commands.join("\n")} />
      </div>
      <DoneButton onClick={onClose} />
    </div>
  );
}
