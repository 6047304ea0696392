"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Gauge, Network, Pause, Play, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { NewTenant } from "../accounts/new-tenant.tsx";
import { livePages, liveSlowly } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { DeleteTenantForm } from "../settings/delete-tenant.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { DropdownMenu, MenuItem, MenuSeparator } from "../ui/dropdown-menu.tsx";
import { formatBytes, formatCount } from "../ui/format.ts";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { SearchInput } from "../ui/search-input.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { DiskUse } from "./disk-use.tsx";
import { EditNetworks } from "./edit-networks.tsx";
import { EditQuotas } from "./edit-quotas.tsx";
import { RetentionStatus } from "./retention-status.tsx";

type Tenant = Outputs["operator"]["tenants"]["tenants"][number];

const states = {
  active: <StateBadge tone="success">Active</StateBadge>,
  suspended: <StateBadge tone="warning">Suspended</StateBadge>,
  deleting: <StateBadge tone="danger">Deleting</StateBadge>,
};

function TenantActions({ tenant }: { tenant: Tenant }): ReactNode {
  const { operator } = useTRPC();
  const { name, state, quotas } = tenant;
  const [open, setOpen] = useState<"quotas" | "networks" | "suspend" | "delete">();
  const close = (): void => setOpen(undefined);
  const change = useAction(operator.changeTenant.mutationOptions(), {
    success: (_, { suspended }) => (suspended ? "Tenant suspended" : "Tenant resumed"),
  });
  const remove = useAction(operator.deleteTenant.mutationOptions(), { success: "Tenant deleted", onSuccess: close });
  return (
    <>
      <DropdownMenu label={`Actions for ${name}`}>
        <MenuItem icon={Gauge} onSelect={() => setOpen("quotas")}>
          Edit quotas
        </MenuItem>
        <MenuItem icon={Network} onSelect={() => setOpen("networks")}>
          Private networks
        </MenuItem>
        {state === "active" ? (
          <MenuItem icon={Pause} onSelect={() => setOpen("suspend")}>
            Suspend
          </MenuItem>
        ) : (
          <MenuItem icon={Play} onSelect={() => change.run({ name, suspended: false })}>
            Resume
          </MenuItem>
        )}
        <MenuSeparator />
        <MenuItem icon={Trash2} destructive onSelect={() => setOpen("delete")}>
          Delete
        </MenuItem>
      </DropdownMenu>
      <Dialog title={`Quotas of ${name}`} open={open === "quotas"} onOpenChange={close}>
        <EditQuotas name={name} quotas={quotas} onClose={close} />
      </Dialog>
      <Dialog title={`Private networks of ${name}`} open={open === "networks"} onOpenChange={close}>
        <EditNetworks name={name} networks={tenant.networks} onClose={close} />
      </Dialog>
      <ConfirmDialog
        open={open === "suspend"}
        onOpenChange={close}
        title={`Suspend ${name}?`}
        description="Its members and tokens are refused until you resume it. Nothing is deleted."
        verb="Suspend tenant"
        onConfirm={() => change.submit({ name, suspended: true })}
      />
      <Dialog title={`Delete ${name}?`} open={open === "delete"} onOpenChange={close}>
        <DeleteTenantForm name={name} usage={tenant} onDelete={remove.submit} onCancel={close} />
      </Dialog>
    </>
  );
}

/** Long names would push the actions out of sight, and cut short they could not be told apart. */
const wrapped = "wrap-anywhere whitespace-normal";

const columns: Column<Tenant>[] = [
  { header: "Tenant", className: wrapped, cell: ({ name }) => name },
  { header: "State", cell: ({ state }) => states[state] },
  { header: "Owners", hideBelow: "md", className: wrapped, cell: ({ owners }) => owners.join(", ") || "None" },
  { header: "Waiting", align: "right", cell: ({ waiting }) => formatCount(waiting) },
  {
    header: "Stored",
    align: "right",
    hideBelow: "sm",
    cell: ({ storedBytes, quotas }) => `${formatBytes(storedBytes)} of ${formatBytes(quotas.storedBytes)}`,
  },
  {
    header: "Objects",
    align: "right",
    hideBelow: "md",
    cell: ({ objects, quotas }) => `${formatCount(objects)} of ${formatCount(quotas.objects)}`,
  },
  { header: "Created", hideBelow: "xl", cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
  {
    header: "Actions",
    unlabelled: true,
    align: "right",
    cell: (tenant) => tenant.state !== "deleting" && <TenantActions tenant={tenant} />,
  },
];

export function AllTenants(): ReactNode {
  const [{ search }, setUrl] = useUrlState({ search: "" });
  const query = useInfiniteQuery(
    useTRPC().operator.tenants.infiniteQueryOptions({ search }, { ...livePages, ...liveSlowly }),
  );
  return (
    <>
      <PageHeader
        title="All tenants"
        description="Usage and quotas across this installation."
        actions={query.data && <NewTenant />}
      />
      <RetentionStatus />
      <SearchInput label="Filter by name" value={search} onChange={(text) => setUrl({ search: text })} />
      <QueryBoundary query={query}>
        {({ pages }) => (
          <DataTable
            label="Tenants"
            columns={columns}
            rows={pages.flatMap((page) => page.tenants)}
            paging={query}
            rowKey={({ name }) => name}
          />
        )}
      </QueryBoundary>
      <DiskUse />
    </>
  );
}
