import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { formatCount, pluralise } from "../ui/format.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import { explainFailure } from "./explain.ts";
import type { Endpoint } from "./portal-data.ts";

/** The server counts no further. */
const MOST_COUNTED = 1000;

export function failedCount(failed: number): string {
  return `${formatCount(failed)}${failed >= MOST_COUNTED ? "+" : ""}`;
}

const SWITCHED_OFF = {
  gone: "This endpoint was switched off because your server answered 410 Gone",
  failing: "This endpoint was switched off because it failed for five days",
};

interface NoticesProps {
  endpoint: Endpoint;
  onEdit: () => void;
  onTest: () => void;
  onResume: () => void;
  onRecover: () => void;
}

function Standing({ endpoint, onEdit, onTest, onResume }: NoticesProps): ReactNode {
  const { status, switchedOff, waiting, lastFailure, failingSince } = endpoint;
  const kept = `New events are kept, and sent when you resume it.${waiting > 0 ? ` ${pluralise(waiting, "event is", "events are")} waiting.` : ""}`;
  const why = lastFailure && explainFailure(lastFailure);
  const moved = lastFailure?.urlChangedSince;
  const button = (label: string, onClick: () => void): ReactNode => (
    <Button changes size="sm" className="min-w-32" onClick={onClick}>
      {label}
    </Button>
  );
  if (status === "active") return null;
  if (status === "paused")
    return (
      <Callout tone="neutral" title="This endpoint is paused" action={button("Resume", onResume)}>
        {kept}
      </Callout>
    );
  if (switchedOff)
    return (
      <Callout tone="danger" title={SWITCHED_OFF[switchedOff]} action={button("Resume", onResume)}>
        {moved
          ? "Its URL has been changed since."
          : `${switchedOff === "failing" ? (why?.happened ?? "") : ""} ${why?.advice ?? ""}`}{" "}
        {kept}
      </Callout>
    );
  if (moved)
    return (
      <Callout
        tone="neutral"
        title="The URL has been changed since the last failure"
        action={button("Test the new URL", onTest)}
      >
        The endpoint counts as failing until an event gets through.
      </Callout>
    );
  return (
    <Callout
      tone={status === "down" ? "danger" : "warning"}
      title={status === "down" ? "Your server seems to be down" : "Deliveries to this endpoint are failing"}
      action={button("Edit endpoint", onEdit)}
    >
      <p>
        {why?.happened} {why?.advice}
      </p>
      <p className="text-muted">
        {failingSince && (
          <>
            It began <RelativeTime at={failingSince} />.{" "}
          </>
        )}
        {status === "down" && "Events are held back until it answers again, or a test event gets through. "}
        After five days of failures the endpoint is switched off.
      </p>
    </Callout>
  );
}

/** What is wrong with an endpoint, and the button that mends it. */
export function EndpointNotices(props: NoticesProps): ReactNode {
  const { failed } = props.endpoint;
  return (
    <>
      <Standing {...props} />
      {failed > 0 && (
        <Callout
          tone="warning"
          title={`${failedCount(failed)} ${failed === 1 ? "event" : "events"} could not be delivered`}
          action={
            <Button changes size="sm" onClick={props.onRecover}>
              Recover failed events
            </Button>
          }
        >
          Automatic retries have ended. When your server works, recover what failed to have it sent again.
        </Callout>
      )}
    </>
  );
}
