"use client";

import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { refOf } from "../queues/queue-data.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { RemoveButton } from "../ui/remove-button.tsx";
import type { Channel } from "./channel-data.ts";
import { IssueCredential } from "./issue-credential.tsx";

export function Credentials({ channel }: { channel: Channel }): ReactNode {
  const [issuing, setIssuing] = useState(false);
  const revoke = useAction(useTRPC().channels.revokeCredential.mutationOptions(), { success: "Credential revoked" });
  const issue = (
    <Button changes size="sm" icon={KeyRound} onClick={() => setIssuing(true)}>
      New credential
    </Button>
  );
  return (
    <Card flush title="Credentials" actions={issue}>
      {channel.credentials.length === 0 ? (
        <p className="p-4 text-muted">
          None yet. A sender in another tenant or installation needs one, and a sender in this tenant does not.
        </p>
      ) : (
        <ul aria-label="Credentials" className="divide-y">
          {channel.credentials.map(({ id, description, queues, createdAt }) => {
            const name = description || id;
            return (
              <li key={id} className="flex items-center gap-3 px-4 py-2.5">
                <div className="wrap-anywhere min-w-0 flex-1">
                  <p className="font-medium">{name}</p>
                  <p className="text-muted text-xs">
                    Reaches <span className="font-mono">{queues.join(", ")}</span> · issued{" "}
                    <RelativeTime at={createdAt} />
                  </p>
                </div>
                <RemoveButton
                  verb="Revoke"
                  noun="credential"
                  name={name}
                  consequence="A sender that holds it is refused from now on, and keeps its messages until it is paired with another."
                  onConfirm={() => revoke.submit({ ...refOf(channel), id })}
                />
              </li>
            );
          })}
        </ul>
      )}
      <Dialog title={`New credential for ${channel.name}`} open={issuing} onOpenChange={setIssuing}>
        <IssueCredential channel={channel} onClose={() => setIssuing(false)} />
      </Dialog>
    </Card>
  );
}
