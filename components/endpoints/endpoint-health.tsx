"use client";

import type { ReactNode } from "react";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Code } from "../ui/code-block.tsx";
import { formatCount, pluralise } from "../ui/format.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Stat, Stats } from "../ui/stat.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { attemptResult } from "./attempt-result.ts";
import { breakerOutcome } from "./breaker-outcome.ts";
import type { Endpoint } from "./endpoint-values.ts";
import { useWebhookProcedures, type WebhookKind } from "./use-webhook-procedures.ts";

type Health = Endpoint["health"];
type Attempt = Pick<NonNullable<Health["lastFailure"]>, "delivered" | "status" | "cause">;

export function AttemptBadge({ attempt }: { attempt: Attempt }): ReactNode {
  const { delivered } = attempt;
  return (
    <StateBadge tone={delivered ? "success" : "danger"}>
      {delivered ? "Delivered" : "Failed"} · {attemptResult(attempt)}
    </StateBadge>
  );
}

interface BreakerHoldProps {
  kind: WebhookKind;
  object: { name: string; manager?: string; health: Pick<Health, "breaker"> };
}

export function BreakerHold({ kind, object: { name, manager, health } }: BreakerHoldProps): ReactNode {
  const { breaker } = health;
  const reset = useAction(useWebhookProcedures(kind).resetBreaker.mutationOptions(), {
    success: breakerOutcome,
  });
  const resetButton = (
    <Button changes size="sm" pending={reset.pending} onClick={() => reset.run({ name, manager })}>
      Reset the breaker
    </Button>
  );
  return (
    breaker && (
      <Callout title="The breaker is open, so messages wait without using attempts" action={resetButton}>
        <p className="text-muted">
          Opened <RelativeTime at={breaker.openedAt} />, with {pluralise(breaker.failedProbes, "failed probe")} since.
          Next probe: <RelativeTime at={breaker.nextProbeAt} />.
        </p>
      </Callout>
    )
  );
}

/** What can be done about calls that are held back. The status above it says why they are. */
export function Holds({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { name, listen } = endpoint;
  return (
    <>
      <BreakerHold kind="endpoint" object={endpoint} />
      {listen && (
        <Callout title="Its webhooks are held for a listener">
          To receive them, run <Code>signalbox listen {name} --forward http://localhost:4000/</Code>
        </Callout>
      )}
    </>
  );
}

export function HealthFigures({
  health: { delivered, failed, lastDeliveredAt, lastFailure },
}: {
  health: Health;
}): ReactNode {
  const calls = delivered + failed;
  return (
    <Stats>
      <Stat label="Delivered" value={formatCount(delivered)} />
      <Stat
        label="Failed attempts"
        value={formatCount(failed)}
        tone={failed > 0 ? "warning" : undefined}
        hint={failed > 0 && `Of ${pluralise(calls, "call")}`}
      />
      <Stat label="Last delivery" value={<RelativeTime at={lastDeliveredAt} />} />
      <Stat
        label="Last failure"
        value={<RelativeTime at={lastFailure?.at ?? null} />}
        hint={lastFailure && <AttemptBadge attempt={lastFailure} />}
      />
    </Stats>
  );
}
