"use client";

import { type ReactNode, useState } from "react";
import { levelTones } from "../timeline/step-look.ts";
import type { Cause, Timeline } from "../timeline/timeline-data.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { FixButton } from "./fix-button.tsx";
import { MessageLink, NameLink, PlaceLink } from "./links.tsx";
import { Sentence } from "./sentence.tsx";

const mostShown = 3;

function Banner({ cause, ownId }: { cause: Cause; ownId: string }): ReactNode {
  const { kind, level, summary, until, messageId, manager, topic, subscription } = cause;
  const fixes = cause.fixes.filter(({ allowed }) => allowed);
  const urgent = level === "failed" || level === "held";
  return (
    <Callout tone={levelTones[level]}>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-96">
          <p className={level === "note" ? undefined : "font-medium"}>
            <Sentence>{summary}</Sentence>
          </p>
          {level !== "note" && (
            <p className="text-muted text-xs">
              {messageId !== ownId && (
                <>
                  <MessageLink id={messageId}>A message made from it</MessageLink> ·{" "}
                </>
              )}
              {subscription && (
                <>
                  Subscription <NameLink kind="subscription" name={subscription} manager={manager} /> ·{" "}
                </>
              )}
              {topic ? "Topic" : "Queue"} <PlaceLink {...cause} /> on {manager}
              {until && (
                <>
                  {" "}
                  · {kind === "delayed" || kind === "leased" ? "the wait ends" : "next try"} <RelativeTime at={until} />
                </>
              )}
            </p>
          )}
        </div>
        <div className="flex flex-wrap gap-2 empty:hidden">
          {fixes.map(
            (fix, index) =>
              fix.type !== "startMonitor" && (
                // The key names the target, so that an open confirmation never moves to another message.
                <FixButton key={JSON.stringify(fix)} fix={fix} primary={urgent && index === 0 && fix.type !== "skip"} />
              ),
          )}
        </div>
      </div>
      {fixes.map(
        (fix) =>
          fix.type === "startMonitor" && (
            <div key={fix.command} className="mt-2 space-y-1">
              <p className="text-muted text-xs">{fix.label}, on the machine that has the program:</p>
              <CodeBlock label="command" code={fix.command} />
            </div>
          ),
      )}
    </Callout>
  );
}

/** What became of the message and of those made from it, each with its root cause beside what mends it. */
export function CauseBanners({ timeline: { causes, message } }: { timeline: Timeline }): ReactNode {
  const [all, setAll] = useState(false);
  return (
    <section aria-label="Where it is now" className="space-y-2">
      {causes.slice(0, all ? undefined : mostShown).map((cause, index) => (
        <Banner key={`${index} ${cause.messageId} ${cause.kind}`} cause={cause} ownId={message.id} />
      ))}
      {!all && causes.length > mostShown && (
        <Button size="sm" variant="ghost" onClick={() => setAll(true)}>
          Show {causes.length - mostShown} more
        </Button>
      )}
    </section>
  );
}
