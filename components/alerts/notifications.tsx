"use client";

import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { NameLink } from "../messages/links.tsx";
import { BodyViewer } from "../ui/body-viewer.tsx";
import { Button } from "../ui/button.tsx";
import { Section } from "../ui/card.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { Sheet } from "../ui/dialog.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge } from "../ui/state-badge.tsx";

type Notification = Outputs["alerts"]["notifications"]["notifications"][number];

function headline({ event }: Notification): string {
  return `${event.alert} ${event.type === "alert.firing" ? "fired" : "recovered"}`;
}

function delivery({ state, error }: Notification): ReactNode {
  if (state === "sent") return <StateBadge tone="success">Sent</StateBadge>;
  if (state === "failed") return <StateBadge tone="danger">Failed</StateBadge>;
  return <StateBadge tone={error ? "warning" : "accent"}>{error ? "Retrying" : "Sending"}</StateBadge>;
}

function recipientOf({ via, recipient }: Notification): ReactNode {
  return via === "mail" ? recipient : <NameLink kind="endpoint" name={recipient} />;
}

const columns: Column<Notification>[] = [
  { header: "Event", cell: headline },
  { header: "To", hideBelow: "sm", cell: recipientOf },
  { header: "Delivery", cell: delivery },
  { header: "Last error", hideBelow: "xl", className: "text-muted", cell: ({ error }) => error ?? "—" },
  { header: "When", align: "right", cell: ({ event }) => <RelativeTime at={event.at} /> },
];

function Detail({ notification }: { notification: Notification }): ReactNode {
  const { via, event, attempts, error, nextAttemptAt, sentAt } = notification;
  return (
    <>
      <DescriptionList
        items={{
          [via === "mail" ? "Mail to" : "Webhook to"]: recipientOf(notification),
          Delivery: delivery(notification),
          Attempts: attempts,
          "Last error": error ?? undefined,
          "Next attempt": nextAttemptAt ? <RelativeTime at={nextAttemptAt} /> : undefined,
          Sent: sentAt ? <RelativeTime at={sentAt} /> : undefined,
        }}
      />
      {via === "webhook" && <BodyViewer contentType="application/json" body={JSON.stringify(event)} />}
    </>
  );
}

export function Notifications(): ReactNode {
  const [{ of: alert, notification }, setUrl] = useUrlState({ of: "", notification: "" });
  const query = useQuery(useTRPC().alerts.notifications.queryOptions({ alert: alert || undefined }, live));
  const open = query.data?.notifications.find(({ id }) => id === notification);
  return (
    <Section
      title={alert ? `Notifications of ${alert}` : "Notifications"}
      description="The last 50. One that fails is retried for 24 hours."
      actions={
        alert && (
          <Button size="sm" icon={X} onClick={() => setUrl({ of: "" })}>
            Show all
          </Button>
        )
      }
    >
      <QueryBoundary query={query}>
        {({ notifications }) => (
          <DataTable
            label="Notifications"
            columns={columns}
            rows={notifications}
            rowKey={({ id }) => id}
            activeKey={notification}
            onRowOpen={({ id }) => setUrl({ notification: id }, "push")}
          />
        )}
      </QueryBoundary>
      {open && (
        <Sheet
          open
          title={headline(open)}
          description={open.event.text}
          onOpenChange={() => setUrl({ notification: "" })}
        >
          <Detail notification={open} />
        </Sheet>
      )}
    </Section>
  );
}
