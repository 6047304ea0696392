"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { KeyRound, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { livePages, liveSlowly } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Section } from "../ui/card.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RemoveButton } from "../ui/remove-button.tsx";
import { NewAccessKey } from "./new-access-key.tsx";
import { TokenTable } from "./token-table.tsx";

export function AccessKeys(): ReactNode {
  const { accessKeys } = useTRPC().accounts;
  const [creating, setCreating] = useState(false);
  const query = useInfiniteQuery(accessKeys.list.infiniteQueryOptions({}, { ...livePages, ...liveSlowly }));
  const revoke = useAction(accessKeys.revoke.mutationOptions(), { success: "Access key revoked" });
  const create = (
    <Button icon={Plus} onClick={() => setCreating(true)}>
      New access key
    </Button>
  );
  const empty = (
    <EmptyState icon={KeyRound} title="No access keys yet">
      With one, a program that was written for Amazon SQS uses your queues here.
    </EmptyState>
  );
  return (
    <Section
      title="SQS access keys"
      description="For AWS's SDKs and command line, and what is built on them."
      actions={create}
    >
      <QueryBoundary query={query}>
        {({ pages }) => (
          <TokenTable
            label="Access keys"
            header="Access key id"
            rows={pages.flatMap((page) => page.accessKeys)}
            paging={query}
            empty={empty}
            revoke={({ id, name }) => (
              <RemoveButton
                verb="Revoke"
                noun="access key"
                name={name}
                consequence="Every program that uses it is refused from now on."
                onConfirm={() => revoke.submit({ id })}
              />
            )}
          />
        )}
      </QueryBoundary>
      <Dialog title="New access key" open={creating} onOpenChange={setCreating}>
        <NewAccessKey onClose={() => setCreating(false)} />
      </Dialog>
    </Section>
  );
}
