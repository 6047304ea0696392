"use client";

import { useQuery } from "@tanstack/react-query";
import { KeyRound, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { liveSlowly } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Section } from "../ui/card.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { RemoveButton } from "../ui/remove-button.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { NewToken } from "./new-token.tsx";

type Token = Outputs["accounts"]["tokens"]["list"]["tokens"][number];

function expiry({ expiresAt }: Token): ReactNode {
  if (!expiresAt) return "Never";
  return Date.parse(expiresAt) <= Date.now() ? (
    <StateBadge tone="danger">Expired</StateBadge>
  ) : (
    <RelativeTime at={expiresAt} />
  );
}

export function grantsOf({ grants }: Token): string {
  return grants.map(({ queues, permissions }) => `${permissions.join(", ")} on ${queues}`).join("; ");
}

export function lastUseOf({ lastUsedAt }: Token): ReactNode {
  return lastUsedAt ? <RelativeTime at={lastUsedAt} /> : "Never";
}

const columns: Column<Token>[] = [
  {
    header: "Name",
    cell: ({ id, name }) => (
      <>
        {name}
        <span className="block font-mono font-normal text-muted text-xs max-sm:hidden">{id}</span>
      </>
    ),
  },
  {
    header: "Token",
    hideBelow: "md",
    cell: ({ lastFour }) => <span className="font-mono text-xs">sbx_…{lastFour}</span>,
  },
  {
    header: "Grants",
    hideBelow: "sm",
    className: "whitespace-normal",
    cell: grantsOf,
  },
  { header: "Made by", hideBelow: "xl", cell: ({ createdBy }) => createdBy ?? "The operator" },
  { header: "Last used", cell: lastUseOf },
  { header: "Expires", cell: expiry },
];

export function Tokens(): ReactNode {
  const { tokens } = useTRPC().accounts;
  const [creating, setCreating] = useState(false);
  const query = useQuery(tokens.list.queryOptions({}, liveSlowly));
  const revoke = useAction(tokens.revoke.mutationOptions(), { success: "Token revoked" });
  const actions: Column<Token> = {
    header: "Actions",
    unlabelled: true,
    align: "right",
    cell: ({ id, name }) => (
      <RemoveButton
        verb="Revoke"
        noun="token"
        name={name}
        consequence="Every program that uses it is refused from now on."
        onConfirm={() => revoke.submit({ id })}
      />
    ),
  };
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
        {(data) => (
          <DataTable
            label="Tokens"
            columns={[...columns, actions]}
            rows={data.tokens}
            rowKey={({ id }) => id}
            empty={empty}
          />
        )}
      </QueryBoundary>
      <Dialog title="New API token" open={creating} onOpenChange={setCreating}>
        <NewToken onClose={() => setCreating(false)} />
      </Dialog>
    </Section>
  );
}
