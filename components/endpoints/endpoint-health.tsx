"use client";

import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Code } from "../ui/code-block.tsx";
import { formatCount, pluralise } from "../ui/format.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Stat, Stats } from "../ui/stat.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { attemptResult } from "./attempt-result.ts";
import type { Endpoint } from "./endpoint-values.ts";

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

/** What can be done about calls that are held back. The status above it says why they are. */
export function Holds({
  endpoint: {
    name,
    listen,
    health: { breaker },
  },
}: {
  endpoint: Endpoint;
}): ReactNode {
  const reset = useAction(useTRPC().endpoints.resetBreaker.mutationOptions(), {
    success: ({ wasOpen }) => (wasOpen ? "Breaker reset" : "The breaker had already closed"),
  });
  const resetButton = (
    <Button changes size="sm" pending={reset.pending} onClick={() => reset.run({ name })}>
      Reset the breaker
    </Button>
  );
  return (
    <>
      {breaker && (
        <Callout title="The breaker is open, so messages wait without using attempts" action={resetButton}>
          <p className="text-muted">
            Opened <RelativeTime at={breaker.openedAt} />, with {pluralise(breaker.failedProbes, "failed probe")} since.
            Next probe: <RelativeTime at={breaker.nextProbeAt} />.
          </p>
        </Callout>
      )}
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
