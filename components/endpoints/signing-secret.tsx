"use client";

import { Eye, EyeOff, RotateCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { readEtag } from "../../common/etag.ts";
import { useAction } from "../api/use-action.ts";
import type { Versioned } from "../changes/use-object.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Card } from "../ui/card.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { DoneButton } from "../ui/done-button.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Select } from "../ui/select.tsx";
import { useForm } from "../ui/use-form.ts";
import { OwnSecretField } from "./endpoint-fields.tsx";
import { useWebhookProcedures, type WebhookKind } from "./use-webhook-procedures.ts";

const overlaps = [
  { value: "0", label: "No longer, nor any earlier one" },
  { value: "3600", label: "For 1 hour" },
  { value: "86400", label: "For 1 day" },
  { value: "604800", label: "For 7 days" },
  { value: "2592000", label: "For 30 days" },
];

interface SecretProps {
  kind: WebhookKind;
  object: Versioned & { overlapsEndAt: string[] };
}

function Rotation({
  kind,
  object: { name, manager, etag },
  onClose,
}: SecretProps & { onClose: () => void }): ReactNode {
  // The version at which the dialog opened, so that a rotation by somebody else is not rotated away unseen.
  const [ifMatch] = useState(etag);
  const [newSecret, setNewSecret] = useState<string>();
  const rotate = useAction(useWebhookProcedures(kind).rotateSecret.mutationOptions(), {
    success: "Secret rotated",
    onSuccess: ({ secret }) => setNewSecret(secret),
  });
  const form = useForm({ overlap: "86400", secret: "" }, ({ overlap, secret }) =>
    rotate.submit({ name, manager, ifMatch, overlapSeconds: Number(overlap), secret: secret.trim() || undefined }),
  );
  if (newSecret) {
    return (
      <>
        <p>Calls are now signed with this secret. Give it to the receiver.</p>
        <CodeBlock label="signing secret" code={newSecret} />
        <DoneButton autoFocus onClick={onClose} />
      </>
    );
  }
  return (
    <Form form={form} submitLabel="Rotate secret" onCancel={onClose}>
      <Field label="The old secret also signs" name="overlapSeconds" hint="This gives you time to update the receiver.">
        <Select options={overlaps} {...form.bind("overlap")} />
      </Field>
      <OwnSecretField {...form.bind("secret")} />
    </Form>
  );
}

export function SigningSecret({ kind, object }: SecretProps): ReactNode {
  const { name, manager, etag, overlapsEndAt } = object;
  const version = readEtag(etag).secrets;
  const [revealed, setRevealed] = useState<{ secret: string; version: number }>();
  // Once anybody has rotated it, what was revealed is no longer the signing secret.
  const secret = revealed?.version === version ? revealed.secret : undefined;
  const [rotating, setRotating] = useState(false);
  const reveal = useAction(useWebhookProcedures(kind).revealSecret.mutationOptions(), {
    onSuccess: ({ secret }) => setRevealed({ secret, version }),
  });
  const actions = (
    <>
      <Button
        changes
        size="sm"
        icon={secret ? EyeOff : Eye}
        pending={reveal.pending}
        onClick={() => (secret ? setRevealed(undefined) : reveal.run({ name, manager }))}
      >
        {secret ? "Hide" : "Reveal"}
      </Button>
      <Button changes size="sm" icon={RotateCw} onClick={() => setRotating(true)}>
        Rotate
      </Button>
    </>
  );
  return (
    <Card
      title="Signing secret"
      description="Any Standard Webhooks library verifies a call with it."
      actions={actions}
      className="max-w-3xl"
    >
      {secret ? (
        <CodeBlock label="signing secret" code={secret} />
      ) : (
        <p className="rounded-lg border bg-canvas px-3 py-2.5 text-muted">
          Hidden. Revealing it is written to the audit log.
        </p>
      )}
      {overlapsEndAt.map((at) => (
        <Callout key={at}>
          An earlier secret also signs each call. It stops <RelativeTime at={at} />.
        </Callout>
      ))}
      <Dialog title="Rotate the signing secret" open={rotating} onOpenChange={setRotating}>
        <Rotation kind={kind} object={object} onClose={() => setRotating(false)} />
      </Dialog>
    </Card>
  );
}
