"use client";

import { useQuery } from "@tanstack/react-query";
import { ChartGantt, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Attempts } from "../portal/attempt-result.tsx";
import { refOf } from "../queues/queue-data.ts";
import { paths } from "../shell/paths.ts";
import { BodyViewer } from "../ui/body-viewer.tsx";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Section } from "../ui/card.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { Sheet } from "../ui/dialog.tsx";
import { formatCount } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { DeliveryStatus, Standing } from "./delivery-status.tsx";
import type { Subscription } from "./subscription-values.ts";

type Detail = Outputs["subscriptions"]["delivery"];

const outcomes = {
  queued: "It is on its way again",
  retried: "Its retry is due now",
  waiting: "It was on its way already, so nothing changed",
};

function Details({ subscription, delivery }: { subscription: Subscription; delivery: Detail }): ReactNode {
  const { id, status, attempts, attemptLog, erased, body, bodyBase64, contentType } = delivery;
  const send = useAction(useTRPC().subscriptions.sendAgain.mutationOptions(), {
    success: ({ outcome }) =>
      subscription.webhook?.paused ? "It will be sent when the subscription is resumed" : outcomes[outcome],
  });
  const facts = {
    Status: (
      <>
        <DeliveryStatus status={status} /> <Standing delivery={delivery} />
      </>
    ),
    Published: <RelativeTime at={delivery.publishedAt} />,
    "Webhook id": subscription.webhook ? <code className="text-xs">{delivery.webhookId}</code> : undefined,
  };
  const shown = attempts > attemptLog.length && `The latest ${attemptLog.length} of ${formatCount(attempts)}.`;
  return (
    <>
      <DescriptionList items={facts} />
      <div className="flex flex-wrap gap-2">
        <ButtonLink icon={ChartGantt} href={paths.message(id, { subscription: subscription.name })}>
          Open its timeline
        </ButtonLink>
        {status !== "waiting" && !erased && (
          <Button
            changes
            icon={RotateCw}
            pending={send.pending}
            onClick={() => send.run({ ...refOf(subscription), id })}
          >
            {status === "retrying" ? "Retry now" : "Send again"}
          </Button>
        )}
      </div>
      {attempts > 0 && (
        <Section title="Attempts" description={shown}>
          <Attempts attempts={attemptLog} />
        </Section>
      )}
      <Section title="Body">
        {erased ? (
          <p className="text-muted">It was erased.</p>
        ) : (
          <BodyViewer label="Body" {...{ body, bodyBase64, contentType }} />
        )}
      </Section>
    </>
  );
}

interface DeliverySheetProps {
  subscription: Subscription;
  id: string;
  onClose: () => void;
}

export function DeliverySheet({ subscription, id, onClose }: DeliverySheetProps): ReactNode {
  const underWay = (it?: Detail): boolean => it?.status === "waiting" || it?.status === "retrying";
  const query = useQuery(
    useTRPC().subscriptions.delivery.queryOptions(
      { ...refOf(subscription), id },
      // The answer holds the body, which is too much to keep reading once nothing more will happen by itself.
      { refetchInterval: ({ state }) => underWay(state.data) && live.refetchInterval },
    ),
  );
  return (
    <Sheet open onOpenChange={onClose} title={query.data?.label || "Delivery"} description={id}>
      <QueryBoundary query={query}>
        {(delivery) => <Details subscription={subscription} delivery={delivery} />}
      </QueryBoundary>
    </Sheet>
  );
}
