"use client";

import { useQuery } from "@tanstack/react-query";
import { Trash2, UserPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { liveSlowly } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Section } from "../ui/card.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Select } from "../ui/select.tsx";
import { StateBadge, Tag } from "../ui/state-badge.tsx";
import { ChangeMember, type MemberChange } from "./change-member.tsx";
import { InviteMember, rolesToGive } from "./invite-member.tsx";

type Team = Outputs["accounts"]["members"]["list"];
type Member = Team["members"][number];

function MemberTable({ members, isOwner }: { members: Member[]; isOwner: boolean }): ReactNode {
  const [change, propose] = useState<MemberChange & { email: string }>();
  const close = (): void => propose(undefined);
  const roles = rolesToGive(isOwner);
  const columns: Column<Member>[] = [
    {
      header: "Email",
      cell: ({ email, connected, hasAccount }) => (
        <span className="flex flex-wrap items-center gap-x-2">
          {email}
          {hasAccount ? connected && <Tag>Single sign-on</Tag> : <Tag>Single sign-on only</Tag>}
        </span>
      ),
    },
    {
      header: "Role",
      className: "w-36 min-w-36",
      cell: ({ id, email, role }) =>
        roles.includes(role) ? (
          <Select
            aria-label={`Role of ${email}`}
            options={roles}
            value={role}
            onChange={(chosen) => propose({ id, email, role: chosen })}
          />
        ) : (
          role
        ),
    },
    {
      header: "Two-factor",
      hideBelow: "sm",
      cell: ({ twoFactorEnabled: on, hasAccount }) =>
        hasAccount ? (
          <StateBadge tone={on ? "success" : "neutral"}>{on ? "On" : "Off"}</StateBadge>
        ) : (
          <span className="text-muted">Up to the provider</span>
        ),
    },
    { header: "Joined", hideBelow: "md", cell: ({ joinedAt }) => <RelativeTime at={joinedAt} /> },
    {
      header: "Actions",
      unlabelled: true,
      align: "right",
      cell: ({ id, email, role }) =>
        roles.includes(role) && (
          <IconButton
            size="sm"
            icon={Trash2}
            label={`Remove ${email}`}
            onClick={() => propose({ id, email, role: null })}
          />
        ),
    },
  ];
  return (
    <>
      <DataTable label="People" columns={columns} rows={members} rowKey={({ id }) => id} />
      {change && (
        <Dialog
          open
          onOpenChange={close}
          title={change.role ? `Change the role of ${change.email}?` : `Remove ${change.email}?`}
          description={change.role ? undefined : "They lose access at once."}
        >
          <ChangeMember id={change.id} role={change.role} roles={roles} onClose={close} />
        </Dialog>
      )}
    </>
  );
}

function Invitations({ invitations }: Pick<Team, "invitations">): ReactNode {
  const withdraw = useAction(useTRPC().accounts.members.withdrawInvitation.mutationOptions(), {
    success: "Invitation withdrawn",
  });
  const columns: Column<Team["invitations"][number]>[] = [
    { header: "Email", cell: ({ email }) => email },
    { header: "Role", cell: ({ role }) => role },
    { header: "Expires", hideBelow: "sm", cell: ({ expiresAt }) => <RelativeTime at={expiresAt} /> },
    {
      header: "Actions",
      unlabelled: true,
      align: "right",
      cell: ({ id, email }) => (
        <IconButton
          size="sm"
          icon={Trash2}
          label={`Withdraw the invitation of ${email}`}
          onClick={() => withdraw.run({ id })}
        />
      ),
    },
  ];
  return (
    <Section title="Open invitations">
      <DataTable label="Invitations" columns={columns} rows={invitations} rowKey={({ id }) => id} />
    </Section>
  );
}

export function Members({ isOwner }: { isOwner: boolean }): ReactNode {
  const [inviting, setInviting] = useState(false);
  const query = useQuery(useTRPC().accounts.members.list.queryOptions({}, liveSlowly));
  const invite = (
    <Button variant="primary" icon={UserPlus} onClick={() => setInviting(true)}>
      Invite somebody
    </Button>
  );
  return (
    <>
      <Section title="Members" description="A change of role applies to their next request." actions={invite}>
        <QueryBoundary query={query}>
          {({ members }) => <MemberTable members={members} isOwner={isOwner} />}
        </QueryBoundary>
      </Section>
      {query.data?.invitations[0] && <Invitations invitations={query.data.invitations} />}
      <Dialog title="Invite somebody" open={inviting} onOpenChange={setInviting}>
        <InviteMember isOwner={isOwner} onClose={() => setInviting(false)} />
      </Dialog>
    </>
  );
}
