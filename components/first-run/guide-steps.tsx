"use client";

import { type ReactNode, useEffect, useRef } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { NameLink } from "../messages/links.tsx";
import { Button } from "../ui/button.tsx";
import { CurlBlock } from "../ui/code-block.tsx";
import { endpoint, queue, rule, trigger } from "./guide-objects.ts";
import { GuideStep } from "./guide-step.tsx";
import { SendFirstMessage } from "./send-first-message.tsx";

interface GuideStepsProps {
  /** The guide's objects that there are. They tell how far it has come, in any tab and after a reload. */
  existing: Outputs["monitoring"]["search"]["results"];
  inboxUrl: string;
  onBegin: () => void;
}

function making<Input>(
  { run, pending }: { run: (input: Input & { ifNoneMatch: "*" }) => void; pending: boolean },
  input: Input,
): { input: Input; pending: boolean; make: () => void } {
  // The guide can be opened at any time, and must never replace an object that has one of its names.
  return { input, pending, make: () => run({ ...input, ifNoneMatch: "*" }) };
}

export function GuideSteps({ existing, inboxUrl, onBegin }: GuideStepsProps): ReactNode {
  const trpc = useTRPC();
  const steps = [
    {
      kind: "queue" as const,
      title: "Make a queue",
      description: "A queue keeps each message until it has been dealt with.",
      ...making(useAction(trpc.queues.put.mutationOptions()), queue),
    },
    {
      kind: "endpoint" as const,
      title: "Add an endpoint",
      description: "This one is the built-in test inbox. It fails its first call, so that you see a retry.",
      ...making(useAction(trpc.endpoints.put.mutationOptions()), { ...endpoint, url: inboxUrl }),
    },
    {
      kind: "rule" as const,
      title: "Write a rule",
      description: "When an order's total is over 100, call the endpoint with a signed webhook.",
      ...making(useAction(trpc.rules.put.mutationOptions()), rule),
    },
    {
      kind: "trigger" as const,
      title: "Attach a trigger",
      description: "It watches the queue, and applies the rule to every message.",
      ...making(useAction(trpc.triggers.put.mutationOptions()), trigger),
    },
  ];
  const missing = steps.findIndex(
    ({ kind, input }) => !existing.some((it) => it.kind === kind && it.name === input.name),
  );
  const current = (missing < 0 ? steps.length : missing) + 1;

  // The button that had the focus has been unmounted, so the focus moves to the next step's.
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    if (current > 1 && document.activeElement === document.body) list.current?.querySelector("button")?.focus();
  }, [current]);

  return (
    <ol ref={list} className="min-w-0 divide-y rounded-lg border bg-surface">
      {steps.map(({ kind, input: { name, ...body }, pending, make, ...words }, index) => (
        <GuideStep
          key={kind}
          {...words}
          number={index + 1}
          current={current}
          made={<NameLink kind={kind} name={name} />}
        >
          <Button
            variant="primary"
            pending={pending}
            onClick={() => {
              onBegin();
              make();
            }}
          >
            Create the {kind}
          </Button>
          <p className="text-muted text-xs">The same from a terminal, with a token from Settings:</p>
          <CurlBlock call={{ method: "PUT", path: `/v1/${kind}s/${name}`, body }} />
        </GuideStep>
      ))}
      <GuideStep
        number={steps.length + 1}
        current={current}
        title="Send a message"
        description="Its timeline shows the rule's verdict, each attempt and every wait, as they happen."
      >
        <SendFirstMessage />
      </GuideStep>
    </ol>
  );
}
