"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { liveSlowly } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { refOf } from "../queues/queue-data.ts";
import type { Source } from "../sources/providers.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { formatCount, pluralise } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { recoverableLines, recoveredSentence } from "./recovery-wording.ts";

/** Checks the requests that a source refused for their signature against its present secret, and offers to put them. */
export function RecoverRefused({ source }: { source: Source }): ReactNode {
  const { refusals } = useTRPC();
  const query = useQuery(refusals.recoverable.queryOptions(refOf(source), liveSlowly));
  // The ids when the dialog opened, so that it recovers only the requests that were counted on its button.
  const [shown, setShown] = useState<string[] | null>(null);
  const recover = useAction(refusals.recover.mutationOptions(), {
    onSuccess(done, { ids = [] }) {
      toast[done.messageIds.length === ids.length ? "success" : "warning"](recoveredSentence(done, ids.length));
    },
  });
  const ids = query.data?.ids ?? [];
  const button = ids.length > 0 && (
    <Button variant="primary" onClick={() => setShown(ids)}>
      Recover {pluralise(ids.length, "request")}
    </Button>
  );
  return (
    <Card title="Check them again" actions={button}>
      <QueryBoundary query={query}>
        {(recoverable) => (
          <>
            <p>
              In the last 7 days the source refused {pluralise(recoverable.refused, "request")} for a signature. With
              its present secret and settings:
            </p>
            <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-2">
              {recoverableLines(recoverable).map(({ count, text }) => (
                <div key={text} className="contents">
                  <dt className="text-right font-semibold tabular-nums">{formatCount(count)}</dt>
                  <dd className="wrap-anywhere text-muted">{text}</dd>
                </div>
              ))}
            </dl>
          </>
        )}
      </QueryBoundary>
      <ConfirmDialog
        open={shown !== null}
        onOpenChange={() => setShown(null)}
        title="Recover refused requests?"
        description={`Each becomes a new message on "${source.queue}", in the order in which they came, and its triggers or subscriptions get it. An event that has been put meanwhile is left out.`}
        verb="Recover"
        destructive={false}
        touches={{ count: shown?.length ?? 0, noun: "request" }}
        onConfirm={() => recover.submit({ ...refOf(source), ids: shown ?? [] })}
      />
    </Card>
  );
}
