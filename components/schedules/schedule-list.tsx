"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { CalendarClock, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { livePages } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { AddressLink } from "../managers/address-link.tsx";
import { defaultManager, paths } from "../shell/paths.ts";
import { useStatusColumn } from "../status/use-status-column.tsx";
import { Button } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { ManagerFilters } from "../ui/manager-filters.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { NewSchedule } from "./schedule-forms.tsx";

const columns: Column<Outputs["schedules"]["list"]["schedules"][number]>[] = [
  { header: "Name", className: "sm:w-1/4 sm:max-w-0", cell: ({ name }) => name },
  { header: "When", hideBelow: "sm", className: "sm:w-1/3 sm:max-w-0", cell: (it) => `${it.words} (${it.timeZone})` },
  { header: "Manager", hideBelow: "xl", className: "sm:max-w-32", cell: ({ manager }) => manager },
  { header: "Puts to", hideBelow: "md", className: "sm:max-w-40", cell: (schedule) => <AddressLink {...schedule} /> },
  { header: "Due", align: "right", cell: ({ nextAt }) => <RelativeTime at={nextAt} /> },
];

export function ScheduleList(): ReactNode {
  const [{ search, manager, new: creating }, setUrl] = useUrlState({ search: "", manager: "", new: "" });
  const query = useInfiniteQuery(
    useTRPC().schedules.list.infiniteQueryOptions({ search, manager: manager || undefined }, livePages),
  );
  const withStatus = useStatusColumn({ kind: "schedule", search, manager: manager || undefined }, query);
  const close = (): void => setUrl({ new: "" });
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setUrl({ new: "1" })}>
      New schedule
    </Button>
  );
  const none = (
    <EmptyState
      icon={CalendarClock}
      title="No schedules yet"
      action={create}
      curl={{
        method: "POST",
        path: "/v1/configuration/apply",
        body: "{version: 1, queues: [{name: jobs}], schedules: [{name: nightly, cron: 0 2 * * *, queue: jobs}]}",
      }}
    >
      A schedule puts a message on a queue or a topic at set times, such as every night at two, and once for each time.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Schedules" actions={create} />
      <ManagerFilters search={search} manager={manager} onChange={setUrl} />
      <QueryBoundary query={query}>
        {({ pages }) => (
          <DataTable
            label="Schedules"
            columns={withStatus(columns)}
            rows={pages.flatMap(({ schedules }) => schedules)}
            paging={query}
            rowKey={({ name, manager }) => `${name}@${manager}`}
            rowHref={(schedule) => paths.schedule(schedule.name, { manager: schedule.manager })}
            empty={search || manager ? undefined : none}
          />
        )}
      </QueryBoundary>
      <Dialog title="New schedule" open={creating !== ""} onOpenChange={close}>
        <NewSchedule manager={manager || defaultManager} onClose={close} />
      </Dialog>
    </>
  );
}
