import { useEffect, useRef, useState } from "react";
import type { Outputs } from "../api/trpc.ts";

type Step = Outputs["subscriptions"]["recover"];
type Totals = Pick<Step, "sent" | "skipped">;

interface Place {
  since: string;
  cursor: string | null;
}

interface Sending extends Totals {
  /**
   * Gives the totals, and whether it came to the end: it stops after the request under way when its dialog is `closed`.
   * After a refusal, the next run goes on from where this one was.
   */
  run: (since: string) => Promise<Totals & { finished: boolean; closed: boolean }>;
  /** Makes the next run begin afresh, for another time. */
  forgetPlace: () => void;
}

/** Recovering failures and sending what was missed take one request for each part. This makes them all, and counts. */
export function useSendSince(send: (place: Place) => Promise<Step>): Sending {
  const [totals, setTotals] = useState<Totals>({ sent: 0, skipped: 0 });
  const place = useRef<Place>(null);
  const open = useRef(true);
  useEffect(() => {
    open.current = true;
    return () => {
      open.current = false;
    };
  }, []);

  async function run(since: string): ReturnType<Sending["run"]> {
    let { sent, skipped } = totals;
    let next: Place | null = place.current ?? { since, cursor: null };
    while (next && open.current) {
      const step: Step = await send(next);
      next = step.nextCursor ? { since: next.since, cursor: step.nextCursor } : null;
      place.current = next;
      sent += step.sent;
      skipped += step.skipped;
      setTotals({ sent, skipped });
    }
    return { sent, skipped, finished: next === null, closed: !open.current };
  }

  return {
    ...totals,
    run,
    forgetPlace: () => {
      place.current = null;
    },
  };
}
