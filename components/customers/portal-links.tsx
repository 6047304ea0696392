"use client";

import { useQuery } from "@tanstack/react-query";
import { Link2, Plus } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { live } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { NameLink } from "../messages/links.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Section } from "../ui/card.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { pluralise } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { ReadOnlyContext } from "../ui/read-only.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import { RemoveButton } from "../ui/remove-button.tsx";
import { NewPortalLink } from "./new-portal-link.tsx";

type PortalLink = Outputs["portalAdmin"]["links"]["links"][number];

const columns: Column<PortalLink>[] = [
  { header: "Link", cell: ({ id }) => <code className="text-xs">{id}</code> },
  {
    header: "Topic",
    hideBelow: "md",
    cell: ({ topic, manager }) => <NameLink kind="topic" name={topic} manager={manager} />,
  },
  { header: "Access", cell: ({ readOnly }) => (readOnly ? "Read-only" : "Full") },
  { header: "Made", align: "right", hideBelow: "sm", cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
  { header: "Expires", align: "right", cell: ({ expiresAt }) => <RelativeTime at={expiresAt} /> },
];

const afterRevoking = "A portal that is open with it stops working. The customer's subscriptions go on.";

function Links({ name }: { name: string }): ReactNode {
  const { portalAdmin } = useTRPC();
  const query = useQuery(portalAdmin.links.queryOptions({ name }, live));
  const [open, setOpen] = useState<"new" | "revokeAll">();
  const close = (): void => setOpen(undefined);
  const revoke = useAction(portalAdmin.revokeLinks.mutationOptions(), {
    success: ({ revoked }) => `Revoked ${pluralise(revoked, "link")}`,
  });
  const revoking: Column<PortalLink> = {
    header: "Revoke",
    unlabelled: true,
    cell: ({ id }) => (
      <RemoveButton
        verb="Revoke"
        noun="link"
        name={id}
        consequence={afterRevoking}
        onConfirm={() => revoke.submit({ name, id })}
      />
    ),
  };
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setOpen("new")}>
      New link
    </Button>
  );
  const none = (
    <EmptyState
      icon={Link2}
      title="No link works now"
      action={create}
      curl={{ method: "POST", path: `/v1/customers/${encodeURIComponent(name)}/portal`, body: {} }}
    >
      A link opens this customer's portal, where it manages its own webhooks and sees their deliveries.
    </EmptyState>
  );
  return (
    <Section
      title={Boolean(query.data?.links.length) && "Links that work"}
      description="The newest 100. A link's address is shown only when it is made."
      actions={
        <>
          <Button onClick={() => setOpen("revokeAll")}>Revoke all</Button>
          {create}
        </>
      }
    >
      <QueryBoundary query={query}>
        {({ links }) => (
          <DataTable
            label="Portal links"
            columns={[...columns, revoking]}
            rows={links}
            rowKey={({ id }) => id}
            empty={none}
          />
        )}
      </QueryBoundary>
      <Dialog title={`New portal link for ${name}`} open={open === "new"} onOpenChange={close}>
        <NewPortalLink customer={name} onClose={close} />
      </Dialog>
      <ConfirmDialog
        open={open === "revokeAll"}
        onOpenChange={close}
        title={`Revoke every link of ${name}?`}
        description="Also those that are not listed here. Open portals stop working, and the customer's subscriptions go on."
        verb="Revoke all links"
        onConfirm={() => revoke.submit({ name })}
      />
    </Section>
  );
}

export function PortalLinks({ customer }: { customer: string }): ReactNode {
  if (use(ReadOnlyContext)) return <Callout tone="neutral">Viewers cannot see or make portal links.</Callout>;
  return <Links name={customer} />;
}
