"use client";

import { RotateCcw, SkipForward } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { endingOf, standingOf } from "../timeline/standing.ts";
import { waitLooks } from "../timeline/step-look.ts";
import type { Timeline, Wait } from "../timeline/timeline-data.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { pluralise } from "../ui/format.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import { MessageLink, NameLink } from "./links.tsx";
import { Sentence } from "./sentence.tsx";

const mostShown = 3;
const retriable: Wait["cause"][] = ["retry", "delayed", "stuck"];
const setAside: Wait["cause"][] = ["deadLetter", "stuck"];

function Place({ wait, timeline }: { wait: Wait; timeline: Timeline }): ReactNode {
  const { recovery } = useTRPC();
  const { messageId: id, queue, manager, cause, summary, until } = wait;
  const ref = { id, queue, manager };
  const [skipping, setSkipping] = useState(false);
  const retry = useAction(recovery.retry.mutationOptions(), {
    success: (answer) =>
      answer.retry === "started" ? "Retry started" : "It will be retried if the attempt under way fails",
  });
  const redrive = useAction(recovery.redrive.mutationOptions(), { success: "Message redriven" });
  const skip = useAction(recovery.skip.mutationOptions(), { success: "Message skipped" });
  const actions = (
    <>
      {retriable.includes(cause) && (
        <Button changes size="sm" icon={RotateCcw} pending={retry.pending} onClick={() => retry.run(ref)}>
          {cause === "delayed" ? "End the delay" : "Retry now"}
        </Button>
      )}
      {setAside.includes(cause) ? (
        <Button changes size="sm" icon={RotateCcw} pending={redrive.pending} onClick={() => redrive.run(ref)}>
          Redrive
        </Button>
      ) : (
        <Button changes size="sm" icon={SkipForward} onClick={() => setSkipping(true)}>
          Skip
        </Button>
      )}
    </>
  );
  const title = (
    <>
      {id === timeline.message.id ? (
        "Now"
      ) : (
        <>
          <MessageLink id={id}>A message made from it</MessageLink> is
        </>
      )}{" "}
      on <NameLink kind="queue" name={queue} manager={manager} /> at {manager}
    </>
  );
  return (
    <>
      <Callout tone={waitLooks[cause].tone} title={title} action={actions}>
        <Sentence>{summary}</Sentence>
        {until && (
          <span className="text-muted">
            {" "}
            (<RelativeTime at={until} />)
          </span>
        )}
      </Callout>
      <ConfirmDialog
        open={skipping}
        onOpenChange={setSkipping}
        title={`Skip it on ${queue}?`}
        description="It is dead-lettered, so that the messages behind it can go. It can be redriven later."
        verb="Skip"
        touches={{ count: 1, noun: "message" }}
        onConfirm={() => skip.submit(ref)}
      />
    </>
  );
}

function Ended({ timeline }: { timeline: Timeline }): ReactNode {
  const ending = endingOf(timeline);
  return (
    ending && (
      <Callout tone={standingOf(timeline).tone}>
        <span className="font-medium">
          {ending.type === "hop" ? (
            "Last reported"
          ) : (
            <>
              Left <NameLink kind="queue" name={ending.queue} manager={ending.manager} /> at {ending.manager}
            </>
          )}{" "}
          <RelativeTime at={ending.at} />.
        </span>{" "}
        {ending.summary}
      </Callout>
    )
  );
}

/** Each place where the message, or one made from it, still waits, and what can be done about it. */
export function WhereNow({ timeline }: { timeline: Timeline }): ReactNode {
  const [all, setAll] = useState(false);
  const waits = [
    ...new Map(timeline.waiting.map((wait) => [`${wait.messageId} ${wait.manager} ${wait.queue} ${wait.cause}`, wait])),
  ];
  return (
    <section aria-label="Where it is now" className="space-y-2">
      {waits.length === 0 && <Ended timeline={timeline} />}
      {waits.slice(0, all ? undefined : mostShown).map(([key, wait]) => (
        <Place key={key} wait={wait} timeline={timeline} />
      ))}
      {!all && waits.length > mostShown && (
        <Button size="sm" variant="ghost" onClick={() => setAll(true)}>
          Show {pluralise(waits.length - mostShown, "more place")}
        </Button>
      )}
    </section>
  );
}
