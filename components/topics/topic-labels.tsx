"use client";

import { Plus, Tags } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useOnLatest, wasRemade } from "../changes/use-object.ts";
import { refOf } from "../queues/queue-data.ts";
import { Button } from "../ui/button.tsx";
import { Section } from "../ui/card.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { RemoveButton } from "../ui/remove-button.tsx";
import { LabelForm } from "./label-form.tsx";
import type { ListedLabel, Topic } from "./topic-data.ts";

const purpose =
  "Customers pick from the listed labels, which their portal calls event types. Others can be published too.";

function RemoveLabel({ topic, name }: { topic: Topic; name: string }): ReactNode {
  const onLatest = useOnLatest("topic");
  const patch = useAction(useTRPC().topics.patch.mutationOptions(), { success: "Label removed" });
  function remove(): Promise<unknown> {
    let { labels } = topic;
    return onLatest(
      topic,
      (ifMatch) => patch.submit({ ...refOf(topic), ifMatch, labels: labels.filter((it) => it.name !== name) }),
      (latest) => {
        if (wasRemade(topic, latest)) throw new Error("The topic has been deleted and made again. Nothing was done.");
        labels = latest.labels;
      },
    );
  }
  return (
    <RemoveButton
      verb="Remove"
      noun="label"
      name={name}
      consequence="Customers can no longer pick it. It can still be published, and subscriptions that want it still get it."
      onConfirm={remove}
    />
  );
}

export function TopicLabels({ topic }: { topic: Topic }): ReactNode {
  const [open, setOpen] = useState<{ editing?: string }>();
  const close = (): void => setOpen(undefined);
  const add = (
    <Button changes icon={Plus} onClick={() => setOpen({})}>
      New label
    </Button>
  );
  const columns: Column<ListedLabel>[] = [
    { header: "Label", className: "sm:w-1/4 sm:max-w-0", cell: ({ name }) => <code className="text-xs">{name}</code> },
    { header: "Description", hideBelow: "sm", className: "w-2/5 sm:max-w-0", cell: (it) => it.description || "—" },
    {
      header: "Example",
      hideBelow: "md",
      className: "text-muted sm:max-w-0",
      cell: ({ example }) => <code className="text-xs">{example.slice(0, 200) || "—"}</code>,
    },
    { header: "Remove", unlabelled: true, cell: ({ name }) => <RemoveLabel topic={topic} name={name} /> },
  ];
  const none = (
    <EmptyState icon={Tags} title="No labels are listed" action={add}>
      {purpose}
    </EmptyState>
  );
  return (
    <Section title={topic.labels.length > 0 && "Listed labels"} description={purpose} actions={add}>
      <DataTable
        label="Labels"
        columns={columns}
        rows={topic.labels}
        rowKey={({ name }) => name}
        onRowOpen={({ name }) => setOpen({ editing: name })}
        empty={none}
      />
      <Dialog title={open?.editing ?? "New label"} open={open !== undefined} onOpenChange={close}>
        <LabelForm topic={topic} editing={open?.editing} onClose={close} />
      </Dialog>
    </Section>
  );
}
