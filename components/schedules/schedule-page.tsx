"use client";

import { useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { changesTab } from "../changes/recent-changes.tsx";
import { useSwitch } from "../changes/use-object.ts";
import { managerCrumbs } from "../managers/manager-crumbs.ts";
import { defaultManager, paths } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { DeleteMenu } from "../ui/delete-menu.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { ScheduleSettings } from "./schedule-forms.tsx";
import { ScheduleRuns } from "./schedule-runs.tsx";
import type { Schedule } from "./schedule-values.ts";

function Actions({ schedule }: { schedule: Schedule }): ReactNode {
  const { name, manager, etag, enabled } = schedule;
  const { schedules } = useTRPC();
  const router = useRouter();
  const seen = { name, manager, ifMatch: etag };
  const run = useAction(schedules.run.mutationOptions(), { success: "Its message was put" });
  const toggle = useAction(useSwitch("schedule", schedule, schedules.patch.mutationOptions()), {
    success: (saved) => `Schedule ${saved.enabled ? "enabled" : "disabled"}`,
  });
  const remove = useAction(schedules.delete.mutationOptions(), {
    success: "Schedule deleted",
    onSuccess: () => router.push(paths.schedules),
  });
  return (
    <>
      <Button changes pending={toggle.pending} onClick={() => toggle.run({ name, manager, enabled: !enabled })}>
        {enabled ? "Disable" : "Enable"}
      </Button>
      <Button variant="primary" icon={Play} pending={run.pending} onClick={() => run.run(seen)}>
        Run now
      </Button>
      <DeleteMenu
        {...{ name, manager }}
        noun="schedule"
        consequence="It puts nothing from now on, not even for a time that it still owes. The messages that it has put stay."
        onDelete={() => remove.submit(seen)}
      />
    </>
  );
}

export function SchedulePage({ name }: { name: string }): ReactNode {
  const [{ manager }] = useUrlState({ manager: defaultManager });
  const query = useQuery(useTRPC().schedules.get.queryOptions({ name, manager }, live));
  return (
    <>
      <PageHeader
        title={name}
        subject={query.data && { kind: "schedule", name, manager }}
        breadcrumb={managerCrumbs("Schedules", paths.schedules, manager)}
        description={query.data?.description}
        actions={query.data && <Actions schedule={query.data} />}
      />
      <QueryBoundary query={query}>
        {(schedule) => (
          <Tabs
            key={`${name}@${manager}`}
            label="Schedule"
            tabs={[
              { value: "runs", label: "Runs", content: <ScheduleRuns schedule={schedule} /> },
              { value: "settings", label: "Settings", content: <ScheduleSettings schedule={schedule} /> },
              changesTab("schedule", schedule),
            ]}
          />
        )}
      </QueryBoundary>
    </>
  );
}
