"use client";

import { useQuery } from "@tanstack/react-query";
import { Pause, Play, Send } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { changesTab } from "../changes/recent-changes.tsx";
import { useSwitch } from "../changes/use-object.ts";
import { paths } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { DeleteMenu } from "../ui/delete-menu.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Tag } from "../ui/state-badge.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { EndpointAttempts } from "./endpoint-attempts.tsx";
import { HealthFigures, Holds } from "./endpoint-health.tsx";
import { EndpointInbox } from "./endpoint-inbox.tsx";
import { EndpointSettings } from "./endpoint-settings.tsx";
import type { Endpoint } from "./endpoint-values.ts";
import { SendTest } from "./send-test.tsx";
import { SigningSecret } from "./signing-secret.tsx";

type User = Endpoint["usedBy"][number];

const userColumns: Column<User>[] = [
  { header: "Name", cell: ({ name }) => name },
  { header: "Kind", cell: ({ kind }) => <Tag>{kind}</Tag> },
];

function pageOf({ kind, name, manager }: User): string {
  if (kind === "alert") return paths.alert(name);
  return kind === "rule" ? paths.rule(name) : paths.process(name, { manager });
}

function Actions({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { name, paused } = endpoint;
  const trpc = useTRPC();
  const router = useRouter();
  const [testing, setTesting] = useState(false);
  const patch = useAction(useSwitch("endpoint", endpoint, trpc.endpoints.patch.mutationOptions()), {
    success: ({ paused }) => (paused ? "Endpoint paused" : "Endpoint resumed"),
  });
  const remove = useAction(trpc.endpoints.delete.mutationOptions(), {
    success: "Endpoint deleted",
    onSuccess: () => router.push(paths.endpoints),
  });
  return (
    <>
      <Button
        changes
        icon={paused ? Play : Pause}
        pending={patch.pending}
        onClick={() => patch.run({ name, paused: !paused })}
      >
        {paused ? "Resume" : "Pause"}
      </Button>
      <Button variant="primary" icon={Send} onClick={() => setTesting(true)}>
        Send a test
      </Button>
      <DeleteMenu
        noun="endpoint"
        name={name}
        consequence="Its secrets go with it. Only an endpoint that nothing uses can be deleted."
        onDelete={() => remove.submit({ name, ifMatch: endpoint.etag })}
      />
      <Dialog
        title={`Send a test to ${name}`}
        description="One signed call. It is not retried, and does not count towards health."
        open={testing}
        onOpenChange={setTesting}
      >
        <SendTest name={name} />
      </Dialog>
    </>
  );
}

function Details({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { name, health, usedBy } = endpoint;
  const { data: inbox } = useQuery(useTRPC().inbox.requests.queryOptions({ name }));
  const users = (
    <DataTable
      label="Used by"
      columns={userColumns}
      rows={usedBy}
      rowKey={(user) => Object.values(user).join(" ")}
      rowHref={pageOf}
    />
  );
  return (
    <>
      <Holds endpoint={endpoint} />
      <HealthFigures health={health} />
      <Tabs
        label="Endpoint"
        tabs={[
          { value: "attempts", label: "Attempts", content: <EndpointAttempts name={name} /> },
          ...(inbox?.isInbox ? [{ value: "inbox", label: "Test inbox", content: <EndpointInbox name={name} /> }] : []),
          { value: "settings", label: "Settings", content: <EndpointSettings endpoint={endpoint} /> },
          { value: "secret", label: "Secret", content: <SigningSecret kind="endpoint" object={endpoint} /> },
          { value: "users", label: "Used by", count: usedBy.length, content: users },
          changesTab("endpoint", endpoint),
        ]}
      />
    </>
  );
}

export function EndpointPage({ name }: { name: string }): ReactNode {
  const query = useQuery(useTRPC().endpoints.get.queryOptions({ name }, live));
  const { data: endpoint } = query;
  const description = endpoint && (
    <>
      <code className="block text-xs leading-5">{[endpoint.method, endpoint.url].filter(Boolean).join(" ")}</code>
      {endpoint.description}
    </>
  );
  return (
    <>
      <PageHeader
        title={name}
        subject={endpoint && { kind: "endpoint", name }}
        breadcrumb={[{ label: "Endpoints", href: paths.endpoints }]}
        description={description}
        actions={endpoint && <Actions endpoint={endpoint} />}
      />
      <QueryBoundary query={query}>{(endpoint) => <Details key={name} endpoint={endpoint} />}</QueryBoundary>
    </>
  );
}
