"use client";

import { useQuery } from "@tanstack/react-query";
import { Eraser, Inbox } from "lucide-react";
import { type ReactNode, useState } from "react";
import { live } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { HeaderList } from "../messages/header-list.tsx";
import { BodyViewer } from "../ui/body-viewer.tsx";
import { Button } from "../ui/button.tsx";
import { Card, Section } from "../ui/card.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatBytes } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge } from "../ui/state-badge.tsx";

type Received = Outputs["inbox"]["requests"]["requests"][number];

const columns: Column<Received>[] = [
  {
    header: "Request",
    className: "w-1/2 sm:max-w-0",
    cell: ({ number, method, path }) => (
      <>
        #{number}{" "}
        <code className="ml-2 font-normal text-muted text-xs">
          {method} {path}
        </code>
      </>
    ),
  },
  {
    header: "Answered",
    cell: ({ status }) => <StateBadge tone={status < 300 ? "success" : "danger"}>{status}</StateBadge>,
  },
  { header: "Size", align: "right", hideBelow: "sm", cell: ({ size }) => formatBytes(size) },
  { header: "When", align: "right", cell: ({ at }) => <RelativeTime at={at} /> },
];

function Requests({ name, requests }: { name: string; requests: Received[] }): ReactNode {
  const [{ request }, setUrl] = useUrlState({ request: "" });
  const [clearing, setClearing] = useState(false);
  const clear = useAction(useTRPC().inbox.clear.mutationOptions(), { success: "Inbox cleared" });
  const selected = requests.find(({ number }) => `${number}` === request) ?? requests[0];
  if (!selected) {
    return (
      <EmptyState icon={Inbox} title="The inbox is empty">
        Send a test, or a message through a rule that calls this endpoint, and the request appears here.
      </EmptyState>
    );
  }
  const action = (
    <Button changes size="sm" icon={Eraser} onClick={() => setClearing(true)}>
      Clear inbox
    </Button>
  );
  return (
    <Section title="Received requests" description="The last 50, for up to an hour." actions={action}>
      <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-2">
        <Card title={`Request #${selected.number}`} className="xl:sticky xl:top-4 xl:order-last">
          <BodyViewer
            label="Request body"
            bodyBase64={selected.bodyBase64}
            contentType={selected.headers["content-type"]}
          />
          {selected.truncated && (
            <p className="text-muted text-xs">This is the start of {formatBytes(selected.size)}.</p>
          )}
          <HeaderList headers={selected.headers} />
        </Card>
        <DataTable
          label="Requests"
          columns={columns}
          rows={requests}
          rowKey={({ number }) => `${number}`}
          activeKey={`${selected.number}`}
          onRowOpen={({ number }) => setUrl({ request: `${number}` })}
        />
      </div>
      <ConfirmDialog
        open={clearing}
        onOpenChange={setClearing}
        title="Clear the inbox?"
        description="Every request goes, also those that arrive before you confirm, and its calls are counted afresh."
        verb="Clear inbox"
        onConfirm={() => clear.submit({ name })}
      />
    </Section>
  );
}

export function EndpointInbox({ name }: { name: string }): ReactNode {
  const query = useQuery(useTRPC().inbox.requests.queryOptions({ name }, live));
  return <QueryBoundary query={query}>{({ requests }) => <Requests name={name} requests={requests} />}</QueryBoundary>;
}
