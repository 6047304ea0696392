import { type ReactNode, useState } from "react";
import { problemOf } from "../api/problem.ts";
import { isOutdated } from "../api/use-preview.ts";
import { Callout } from "../ui/callout.tsx";

export const ONLY_THIS_PLAN = "If the plan has changed meanwhile, nothing happens.";

interface OutdatedPlan {
  /** Why the plan on the page is a new one. */
  notice: ReactNode;
  dismiss: () => void;
  /** Resolves in both cases, so that the dialog closes on the new plan and it is read before it can be confirmed. */
  runOrPlanAgain: (run: () => Promise<unknown>) => Promise<void>;
}

export function useOutdatedPlan(dryRun: () => Promise<unknown>): OutdatedPlan {
  const [cause, setCause] = useState<string>();
  return {
    notice: cause && (
      <Callout tone="danger" title="The plan has changed">
        {cause} Read the new plan below.
      </Callout>
    ),
    dismiss: () => setCause(undefined),
    async runOrPlanAgain(run) {
      try {
        await run();
        setCause(undefined);
      } catch (error) {
        if (!isOutdated(error)) throw error;
        await dryRun();
        setCause(problemOf(error).detail);
      }
    },
  };
}
