"use client";

import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { refOf } from "../queues/queue-data.ts";
import { CodeBlock } from "../ui/code-block.tsx";
import { DoneButton } from "../ui/done-button.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { StringListEditor } from "../ui/list-editor.tsx";
import { SecretOnce } from "../ui/secret-once.tsx";
import { useForm } from "../ui/use-form.ts";
import { useOrigin } from "../ui/use-origin.ts";
import type { Channel } from "./channel-data.ts";

export function IssueCredential({ channel, onClose }: { channel: Channel; onClose: () => void }): ReactNode {
  const origin = useOrigin();
  const [secret, setSecret] = useState<string>();
  const issue = useAction(useTRPC().channels.issueCredential.mutationOptions(), {
    onSuccess: ({ credential }) => setSecret(credential),
  });
  const form = useForm({ description: "", queues: [""] }, ({ description, queues }) =>
    issue.submit({ ...refOf(channel), description, queues: queues.map((queue) => queue.trim()) }),
  );
  if (secret) {
    return (
      <>
        <SecretOnce label="credential" secret={secret} />
        <p>On the sender's page, choose “Pair with another installation”, and give it the credential and this URL:</p>
        <CodeBlock label="URL" code={origin} />
        <DoneButton onClick={onClose} />
      </>
    );
  }
  return (
    <Form form={form} submitLabel="Issue credential" onCancel={onClose}>
      <Field optional label="Description" name="description" hint="Who will hold it.">
        <Input {...form.bind("description")} />
      </Field>
      <Field
        label="Queues that it may reach"
        name="queues"
        hint="QUEUE or QUEUE@MANAGER, in which * stands for anything. A message for any other is dead-lettered here."
      >
        <StringListEditor noun="queue" placeholder="orders.*" {...form.bind("queues")} />
      </Field>
    </Form>
  );
}
