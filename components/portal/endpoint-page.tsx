"use client";

import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, Ellipsis, History, Pause, Pencil, Play, RotateCw, Send, Trash2, Unplug } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { live } from "../api/live.ts";
import { problemOf } from "../api/problem.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Code } from "../ui/code-block.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { DropdownMenu, MenuItem, MenuSeparator } from "../ui/dropdown-menu.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { pluralise } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { ReadOnlyContext } from "../ui/read-only.ts";
import { Tabs } from "../ui/tabs.tsx";
import { EndpointBadge } from "./badges.tsx";
import { Deliveries } from "./deliveries.tsx";
import { EditEndpoint, type Opening } from "./endpoint-form.tsx";
import { EndpointNotices } from "./endpoint-notices.tsx";
import { Title } from "./layout.tsx";
import { type Endpoint, usePlace } from "./portal-data.ts";
import { SendSince } from "./send-since.tsx";
import { SendTest } from "./send-test.tsx";
import { Signing } from "./signing.tsx";

type Task = "edit" | "test" | "recover" | "sendMissed" | "delete";

const TYPES_SHOWN = 4;

function Facts({ endpoint: { status, description, eventTypes } }: { endpoint: Endpoint }): ReactNode {
  const [all, showAll] = useState(false);
  const shown = all ? eventTypes : eventTypes.slice(0, TYPES_SHOWN);
  return (
    <>
      {description && <p className="text-muted">{description}</p>}
      <div className="flex flex-wrap items-center gap-1.5 text-muted">
        <EndpointBadge status={status} />
        <span className="ml-1">Listens for{eventTypes.length === 0 && " all events"}</span>
        {shown.map((name) => (
          <Code key={name}>{name}</Code>
        ))}
        {eventTypes.length > TYPES_SHOWN && (
          <button type="button" className="link" aria-expanded={all} onClick={() => showAll(!all)}>
            {all ? "Show fewer" : `and ${eventTypes.length - TYPES_SHOWN} more`}
          </button>
        )}
      </div>
    </>
  );
}

function Details({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { id, etag, url, paused, waiting } = endpoint;
  const { portal } = useTRPC();
  const { open } = usePlace();
  const readOnly = use(ReadOnlyContext);
  // With the endpoint as it was when the dialog opened, so that nothing is deleted that was changed unseen.
  const [task, setTask] = useState<{ name: Task; ifMatch: string }>();
  const begin = (name: Task) => (): void => setTask({ name, ifMatch: etag });
  const opening = (name: Task): Opening => ({ open: task?.name === name, onOpenChange: () => setTask(undefined) });
  const edit = useAction(portal.editEndpoint.mutationOptions(), {
    success: ({ paused }) => (paused ? "Endpoint paused" : "Endpoint resumed"),
  });
  const remove = useAction(portal.deleteEndpoint.mutationOptions(), {
    success: "Endpoint deleted",
    onSuccess: () => open({}),
  });
  const toggle = (): void => edit.run({ id, ifMatch: etag, paused: !paused });
  const actions = (
    <>
      <Button icon={Send} onClick={begin("test")}>
        Send test event
      </Button>
      <Button icon={Pencil} onClick={begin("edit")}>
        Edit
      </Button>
      <DropdownMenu trigger={<IconButton variant="secondary" label="More actions" icon={Ellipsis} />}>
        <MenuItem icon={RotateCw} onSelect={begin("recover")}>
          Recover failed events
        </MenuItem>
        <MenuItem icon={History} onSelect={begin("sendMissed")}>
          Send missed events
        </MenuItem>
        <MenuItem icon={paused ? Play : Pause} onSelect={toggle}>
          {paused ? "Resume" : "Pause"}
        </MenuItem>
        <MenuSeparator />
        <MenuItem destructive icon={Trash2} onSelect={begin("delete")}>
          Delete endpoint
        </MenuItem>
      </DropdownMenu>
    </>
  );
  return (
    <>
      <Title actions={!readOnly && actions} below={<Facts endpoint={endpoint} />}>
        <span className="line-clamp-3" title={url}>
          {url}
        </span>
      </Title>
      <EndpointNotices
        endpoint={endpoint}
        onEdit={begin("edit")}
        onTest={begin("test")}
        onResume={toggle}
        onRecover={begin("recover")}
      />
      <Tabs
        label="Endpoint"
        tabs={[
          { value: "deliveries", label: "Deliveries", content: <Deliveries endpoint={endpoint} /> },
          { value: "signing", label: "Signing secret", content: <Signing endpoint={endpoint} /> },
        ]}
      />
      <EditEndpoint endpoint={endpoint} {...opening("edit")} />
      <SendTest endpoint={endpoint} {...opening("test")} />
      <SendSince kind="recover" endpoint={endpoint} {...opening("recover")} />
      <SendSince kind="sendMissed" endpoint={endpoint} {...opening("sendMissed")} />
      <ConfirmDialog
        {...opening("delete")}
        title="Delete this endpoint?"
        description={url}
        verb="Delete endpoint"
        onConfirm={() => remove.submit({ id, ifMatch: task?.ifMatch })}
      >
        <p>
          It gets no more events{waiting > 0 && `, not even the ${pluralise(waiting, "event")} waiting for it`}, and you
          can no longer see its deliveries. This cannot be undone. To stop events for a while, pause it instead.
        </p>
      </ConfirmDialog>
    </>
  );
}

export function EndpointPage({ id }: { id: string }): ReactNode {
  const query = useQuery(useTRPC().portal.endpoint.queryOptions({ id }, live));
  const { open } = usePlace();
  const gone = query.error && ["not_found", "invalid_request"].includes(problemOf(query.error).code);
  return (
    <>
      <Button
        variant="ghost"
        size="sm"
        icon={ArrowLeft}
        className="-mt-2 -mb-3 -ml-2 self-start"
        onClick={() => open({})}
      >
        All endpoints
      </Button>
      {gone ? (
        <EmptyState icon={Unplug} title="This endpoint does not exist">
          It may have been deleted.
        </EmptyState>
      ) : (
        <QueryBoundary query={query}>{(endpoint) => <Details endpoint={endpoint} />}</QueryBoundary>
      )}
    </>
  );
}
