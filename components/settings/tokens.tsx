"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { KeyRound, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { livePages, liveSlowly } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { Button } from "../ui/button.tsx";
import { Section } from "../ui/card.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { NewToken } from "./new-token.tsx";
import { RevokeToken } from "./revoke-token.tsx";
import { TokenTable } from "./token-table.tsx";

export function Tokens(): ReactNode {
  const [creating, setCreating] = useState(false);
  const query = useInfiniteQuery(
    useTRPC().accounts.tokens.list.infiniteQueryOptions({}, { ...livePages, ...liveSlowly }),
  );
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
      New token
    </Button>
  );
  const empty = (
    <EmptyState icon={KeyRound} title="No tokens yet">
      A program needs one to send or receive. Give each program its own, limited to its queues.
    </EmptyState>
  );
  return (
    <Section title="API tokens" description="Admins see every token, and developers their own." actions={create}>
      <QueryBoundary query={query}>
        {({ pages }) => (
          <TokenTable
            label="Tokens"
            header="Token"
            rows={pages.flatMap(({ tokens }) => tokens)}
            paging={query}
            empty={empty}
            revoke={({ id, name }) => <RevokeToken id={id} name={name} />}
          />
        )}
      </QueryBoundary>
      <Dialog title="New API token" open={creating} onOpenChange={setCreating}>
        <NewToken onClose={() => setCreating(false)} />
      </Dialog>
    </Section>
  );
}
