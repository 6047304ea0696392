"use client";

import type { ReactNode } from "react";
import { isAccessKeyId } from "../../common/access-key-id.ts";
import type { Outputs } from "../api/trpc.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import type { Paging } from "../ui/load-more.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge } from "../ui/state-badge.tsx";

/** An API token or an access key. */
type Token = Outputs["accounts"]["tokens"]["list"]["tokens"][number];

function expiry({ expiresAt }: Token): ReactNode {
  if (!expiresAt) return "Never";
  return Date.parse(expiresAt) <= Date.now() ? (
    <StateBadge tone="danger">Expired</StateBadge>
  ) : (
    <RelativeTime at={expiresAt} />
  );
}

/** As much of it as may be shown. */
export function publicPartOf({ id, lastFour }: Token): string {
  return isAccessKeyId(id) ? id : `sbx_…${lastFour}`;
}

export function grantsOf({ grants }: Token): string {
  return grants.map(({ queues, permissions }) => `${permissions.join(", ")} on ${queues}`).join("; ");
}

export function lastUseOf({ lastUsedAt }: Token): ReactNode {
  return lastUsedAt ? <RelativeTime at={lastUsedAt} /> : "Never";
}

function nameOf({ id, name, parent }: Token): ReactNode {
  return (
    <>
      {name}
      {!isAccessKeyId(id) && <span className="block font-mono font-normal text-muted text-xs max-sm:hidden">{id}</span>}
      {parent && (
        <span className="block font-normal text-muted text-xs" title={parent.id}>
          Made by the token “{parent.name}”
        </span>
      )}
    </>
  );
}

interface TokenTableProps {
  label: string;
  /** Of the column that shows the token's end or the key's id. */
  header: string;
  rows: Token[];
  paging: Paging;
  empty: ReactNode;
  revoke: (token: Token) => ReactNode;
}

export function TokenTable({ header, revoke, ...table }: TokenTableProps): ReactNode {
  const columns: Column<Token>[] = [
    { header: "Name", cell: nameOf },
    { header, hideBelow: "md", cell: (token) => <span className="font-mono text-xs">{publicPartOf(token)}</span> },
    { header: "Grants", hideBelow: "sm", className: "whitespace-normal", cell: grantsOf },
    { header: "Belongs to", hideBelow: "xl", cell: ({ createdBy }) => createdBy ?? "The operator" },
    { header: "Last used", cell: lastUseOf },
    { header: "Expires", cell: expiry },
    { header: "Actions", unlabelled: true, align: "right", cell: revoke },
  ];
  return <DataTable {...table} columns={columns} rowKey={({ id }) => id} />;
}
