"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Eye, EyeOff, RotateCw } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Card } from "../ui/card.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { Field } from "../ui/field.tsx";
import { ReadOnlyContext } from "../ui/read-only.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Select } from "../ui/select.tsx";
import type { Endpoint } from "./portal-data.ts";
import { VerifyGuide } from "./verify-guide.tsx";

const overlaps = [
  { value: "0", label: "At once, because it has leaked" },
  { value: "3600", label: "In 1 hour" },
  { value: "86400", label: "In 24 hours" },
  { value: "604800", label: "In 7 days" },
];

export function Signing({ endpoint: { id, etag, oldSecretsEndAt, batched } }: { endpoint: Endpoint }): ReactNode {
  const { portal } = useTRPC();
  const readOnly = use(ReadOnlyContext);
  const queryClient = useQueryClient();
  const [revealed, setRevealed] = useState<{ secret: string; etag: string }>();
  // Any later change to the endpoint may have been a rotation, so the secret is hidden again.
  const secret = revealed?.etag === etag ? revealed.secret : undefined;
  /** The version at which the dialog opened, so that somebody else's new secret is not replaced unseen. */
  const [ifMatch, rotateFrom] = useState<string>();
  const [overlap, setOverlap] = useState("86400");
  const reveal = useAction(portal.revealSecret.mutationOptions(), {
    onSuccess: ({ secret }) => setRevealed({ secret, etag }),
  });
  const rotate = useAction(portal.rotateSecret.mutationOptions(), { success: "The endpoint has a new secret" });
  const toggle = (): void => (secret ? setRevealed(undefined) : reveal.run({ id }));

  async function rotateAndShow(): Promise<void> {
    const { secret } = await rotate.submit({ id, ifMatch, overlapSeconds: Number(overlap) });
    const latest = await queryClient.fetchQuery(portal.endpoint.queryOptions({ id })).catch(() => undefined);
    setRevealed({ secret, etag: latest?.etag ?? etag });
  }

  return (
    <>
      <Card
        title="Signing secret"
        actions={
          !readOnly && (
            <>
              <Button size="sm" icon={secret ? EyeOff : Eye} pending={reveal.pending} onClick={toggle}>
                {secret ? "Hide" : "Reveal"}
              </Button>
              <Button size="sm" icon={RotateCw} onClick={() => rotateFrom(etag)}>
                Rotate
              </Button>
            </>
          )
        }
      >
        <p>Your server uses it to check that a request is genuine. Keep it private.</p>
        {secret ? (
          <CodeBlock label="signing secret" code={secret} />
        ) : (
          <p className="truncate rounded-lg border bg-canvas px-3 py-2.5 text-muted">
            {readOnly ? "Not shown with view-only access." : <code className="text-xs">whsec_{"•".repeat(32)}</code>}
          </p>
        )}
        {oldSecretsEndAt.map((at) => (
          <Callout key={at} tone="neutral">
            An earlier secret still works too. It expires <RelativeTime at={at} />.
          </Callout>
        ))}
      </Card>
      <VerifyGuide batched={batched} />
      <ConfirmDialog
        open={ifMatch !== undefined}
        onOpenChange={() => rotateFrom(undefined)}
        title="Rotate the signing secret"
        description="You get a new secret. Until the old one expires, requests are signed with both, so you have time to update your server."
        verb="Rotate secret"
        destructive={overlap === "0"}
        onConfirm={rotateAndShow}
      >
        <Field label="The old secret expires" name="overlapSeconds">
          <Select options={overlaps} value={overlap} onChange={setOverlap} />
        </Field>
      </ConfirmDialog>
    </>
  );
}
