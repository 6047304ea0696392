"use client";

import { useQuery } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { BodyViewer } from "../ui/body-viewer.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Section } from "../ui/card.tsx";
import { Sheet } from "../ui/dialog.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Attempts, HeaderLines } from "./attempt-result.tsx";
import { DeliveryBadge, deliveryLooks } from "./badges.tsx";
import { explainFailure, explainStanding } from "./explain.ts";
import type { DeliveryDetail, Endpoint } from "./portal-data.ts";

const SENT_AGAIN = {
  queued: "The event is queued to be sent again",
  retried: "The next attempt has been brought forward",
  waiting: "The event is already waiting to be sent",
};

function Standing({ delivery }: { delivery: DeliveryDetail }): ReactNode {
  const { status, attemptLog, nextTryAt } = delivery;
  const [last] = attemptLog;
  const why = last && !last.delivered ? explainFailure(last) : undefined;
  if (status === "delivered") return null;
  return (
    <Callout tone={deliveryLooks[status].tone} title={why?.happened}>
      <p>{why?.advice}</p>
      <p>
        {explainStanding(delivery)}{" "}
        {nextTryAt && (
          <>
            Next attempt: <RelativeTime at={nextTryAt} />.
          </>
        )}
      </p>
    </Callout>
  );
}

function Details({ endpointId, delivery }: { endpointId: string; delivery: DeliveryDetail }): ReactNode {
  const { id, status, createdAt, attemptLog, webhookId, contentType, erased, body, bodyBase64 } = delivery;
  const send = useAction(useTRPC().portal.sendAgain.mutationOptions(), {
    success: ({ outcome }) => SENT_AGAIN[outcome],
  });
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <DeliveryBadge status={status} />
        <span className="mr-auto text-muted">
          Created <RelativeTime at={createdAt} />
        </span>
        {status !== "waiting" && !erased && (
          <Button changes icon={RotateCw} pending={send.pending} onClick={() => send.run({ endpointId, id })}>
            {status === "retrying" ? "Retry now" : "Send again"}
          </Button>
        )}
      </div>
      <Standing delivery={delivery} />
      {attemptLog.length > 0 && (
        <Section title="Attempts">
          <Attempts attempts={attemptLog} />
        </Section>
      )}
      <Section title="Request" description="The same for every attempt, apart from its timestamp and signature.">
        <HeaderLines label="request headers" headers={{ "webhook-id": webhookId, "content-type": contentType }} />
        {erased ? (
          <p className="text-muted">The sender has erased this event's content.</p>
        ) : (
          <BodyViewer label="Event" body={body} bodyBase64={bodyBase64} contentType={contentType} />
        )}
      </Section>
    </>
  );
}

export function DeliverySheet({
  endpoint,
  id,
  onClose,
}: {
  endpoint: Endpoint;
  id: string;
  onClose: () => void;
}): ReactNode {
  const query = useQuery(
    useTRPC().portal.delivery.queryOptions(
      { endpointId: endpoint.id, id },
      // Each answer holds the whole body, so it is read again only while something more can happen.
      { refetchInterval: ({ state }) => /waiting|retrying/.test(state.data?.status ?? "") && live.refetchInterval },
    ),
  );
  return (
    <Sheet open onOpenChange={onClose} title={query.data?.eventType ?? "Event"}>
      <QueryBoundary query={query}>
        {(delivery) => <Details endpointId={endpoint.id} delivery={delivery} />}
      </QueryBoundary>
    </Sheet>
  );
}
