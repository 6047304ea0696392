"use client";

import { useQuery } from "@tanstack/react-query";
import { ListOrdered, Pencil } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { changesTab } from "../changes/recent-changes.tsx";
import { managerCrumbs } from "../managers/manager-crumbs.ts";
import { QueueFigures } from "../queues/queue-figures.tsx";
import { defaultManager, paths } from "../shell/paths.ts";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Card, Section } from "../ui/card.tsx";
import { DeleteMenu } from "../ui/delete-menu.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { AttachedRule } from "./attached-rule.tsx";
import {
  EnabledSwitch,
  processingTypes,
  Serialized,
  type Trigger,
  unmatchedOptions,
  WatchedName,
} from "./trigger-facts.tsx";
import { TriggerWizard } from "./trigger-wizard.tsx";

function WatchedQueue({ trigger }: { trigger: Trigger }): ReactNode {
  const { queue: name, manager } = trigger.watches;
  const { data: queue } = useQuery(useTRPC().queues.get.queryOptions({ name, manager }, live));
  const send = <ButtonLink href={paths.queue(name, { manager, send: "1" })}>Send a message</ButtonLink>;
  return (
    queue && (
      <Section title="Its queue" actions={send}>
        <QueueFigures queue={queue} />
      </Section>
    )
  );
}

function Overview({ trigger, onEditRules }: { trigger: Trigger; onEditRules: () => void }): ReactNode {
  const { manager, rules, processing, unmatched, status } = trigger;
  const editRules = (
    <Button changes size="sm" icon={ListOrdered} onClick={onEditRules}>
      Attach or reorder
    </Button>
  );
  return (
    <>
      <div className="grid items-start gap-4 xl:grid-cols-[3fr_2fr]">
        <Card flush title="Rules" description="Every one that matches runs, in this order." actions={editRules}>
          {rules.length === 0 && (
            <p className="px-4 py-8 text-center text-muted">It has no rules, so no message matches.</p>
          )}
          <ol aria-label="Attached rules" className="divide-y empty:hidden">
            {rules.map((name, index) => (
              <AttachedRule key={name} name={name} position={index + 1} />
            ))}
          </ol>
        </Card>
        <Card title="Settings">
          <DescriptionList
            items={{
              Enabled: <EnabledSwitch trigger={trigger} />,
              Queue: <WatchedName trigger={trigger} />,
              Manager: manager,
              "Rules act on": trigger.watches.manager === manager ? undefined : trigger.watches.manager,
              Processing: (
                <>
                  {processingTypes[processing].label}
                  <p className="text-muted text-xs">{processingTypes[processing].purpose}</p>
                </>
              ),
              Serialized: <Serialized trigger={trigger} />,
              Unmatched:
                processing === "peek" ? undefined : unmatchedOptions.find(({ value }) => value === unmatched)?.label,
              Changed: <RelativeTime at={trigger.updatedAt} />,
            }}
          />
        </Card>
      </div>
      {status !== "waiting" && <WatchedQueue trigger={trigger} />}
    </>
  );
}

export function TriggerPage({ name }: { name: string }): ReactNode {
  const trpc = useTRPC();
  const router = useRouter();
  const [{ manager, edit }, setUrl] = useUrlState({ manager: defaultManager, edit: "" });
  const query = useQuery(trpc.triggers.get.queryOptions({ name, manager }, live));
  const { data: trigger } = query;
  const remove = useAction(trpc.triggers.delete.mutationOptions(), {
    success: "Trigger deleted",
    onSuccess: () => router.push(paths.triggers),
  });
  const actions = trigger && !edit && (
    <>
      <Button changes icon={Pencil} onClick={() => setUrl({ edit: "queue" }, "push")}>
        Edit
      </Button>
      <DeleteMenu
        noun="trigger"
        manager={manager}
        name={name}
        consequence="Its rules and its queue stay."
        onDelete={() => remove.submit({ name, manager, ifMatch: trigger.etag })}
      />
    </>
  );

  function content(trigger: Trigger): ReactNode {
    if (!edit) {
      const overview = <Overview trigger={trigger} onEditRules={() => setUrl({ edit: "rules" }, "push")} />;
      const tabs = [{ value: "overview", label: "Overview", content: overview }, changesTab("trigger", trigger)];
      return <Tabs label="Trigger" tabs={tabs} />;
    }
    return (
      <TriggerWizard
        trigger={trigger}
        firstStep={edit === "rules" ? "rules" : "queue"}
        onCancel={() => setUrl({ edit: "" })}
      />
    );
  }

  return (
    <>
      <PageHeader
        title={name}
        subject={trigger && { kind: "trigger", name, manager }}
        breadcrumb={managerCrumbs("Triggers", paths.triggers, manager)}
        description={trigger?.description}
        actions={actions}
      />
      <QueryBoundary query={query}>{content}</QueryBoundary>
    </>
  );
}
