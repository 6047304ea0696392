"use client";

import { RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Inputs, useTRPC } from "../api/trpc.ts";
import { ManagerPicker, QueuePicker } from "../queues/name-pickers.tsx";
import { IconButton } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Card } from "../ui/card.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Field } from "../ui/field.tsx";
import { Input, Textarea } from "../ui/input.tsx";
import { KeyValueEditor } from "../ui/list-editor.tsx";
import { NumberInput } from "../ui/number-input.tsx";
import { Segmented } from "../ui/segmented.tsx";
import { Select } from "../ui/select.tsx";
import { DryRunResults } from "./dry-run-results.tsx";
import type { Draft } from "./rule-values.ts";
import { useAnswer } from "./use-answer.ts";

export interface Watched {
  queue: string;
  manager: string;
}

const sources = [
  { value: "queue", label: "Recent messages" },
  { value: "sample", label: "A sample" },
  { value: "message", label: "One message" },
] as const;

const states = [
  { value: "any", label: "Any state" },
  { value: "waiting", label: "Still waiting" },
  { value: "retained", label: "Has left" },
] as const;

interface Subject extends Watched {
  source: (typeof sources)[number]["value"];
  state: (typeof states)[number]["value"];
  last: string;
  messageId: string;
  body: string;
  label: string;
  priority: number | null;
  headers: [string, string][];
}

type Bind = <Key extends keyof Subject>(key: Key) => { value: Subject[Key]; onChange: (value: Subject[Key]) => void };

function questionOf(subject: Subject): Inputs["rules"]["dryRun"] | null {
  const { source, queue, manager, state, last, messageId, body, label, priority } = subject;
  if (source === "queue") return queue ? { queue, manager, state, last: Number(last) } : null;
  if (source === "message") return messageId ? { messageId: messageId.trim() } : null;
  const headers = Object.fromEntries(subject.headers.filter(([name]) => name));
  return { queue: queue || undefined, manager, sample: { body, label, headers, priority: priority ?? undefined } };
}

function SubjectFields({ subject, bind }: { subject: Subject; bind: Bind }): ReactNode {
  switch (subject.source) {
    case "queue":
      return (
        <div className="grid grid-cols-2 gap-2">
          <QueuePicker
            aria-label="Queue to try"
            placeholder="Choose a queue…"
            manager={subject.manager}
            {...bind("queue")}
          />
          <ManagerPicker aria-label="Its manager" {...bind("manager")} />
          <Select
            aria-label="How many"
            options={["20", "100", "500"].map((value) => ({ value, label: `The last ${value}` }))}
            {...bind("last")}
          />
          <Select aria-label="State" options={states} {...bind("state")} />
        </div>
      );
    case "message":
      return <Input mono aria-label="Message id" placeholder="msg_…" {...bind("messageId")} />;
    case "sample":
      return (
        <>
          <Textarea mono aria-label="Sample body" {...bind("body")} />
          <Disclosure summary="Its properties">
            <div className="grid grid-cols-[3fr_1fr] gap-4">
              <Field label="Label">
                <Input {...bind("label")} />
              </Field>
              <Field label="Priority">
                <NumberInput min={0} max={9} {...bind("priority")} />
              </Field>
            </div>
            <KeyValueEditor noun="sample header" {...bind("headers")} />
          </Disclosure>
        </>
      );
  }
}

interface DryRunProps {
  draft: Draft;
  /** The saved rule to compare with. */
  name: string | undefined;
  watched: Watched;
  faulty: boolean;
}

/** Tries the draft again after each edit. */
export function DryRun({ draft, name, watched, faulty }: DryRunProps): ReactNode {
  const [edits, setEdits] = useState<Partial<Subject>>({});
  const subject: Subject = {
    ...watched,
    source: watched.queue ? "queue" : "sample",
    ...{ state: "any", last: "20", messageId: "", label: "", priority: 3, headers: [] },
    body: '{"id": 1042, "total": 120}',
    ...edits,
  };
  const bind: Bind = (key) => ({ value: subject[key], onChange: (value) => setEdits({ ...edits, [key]: value }) });
  const question = questionOf(subject);
  const { output, failure, current, askAgain } = useAnswer(
    useTRPC().rules.dryRun.mutationOptions(),
    question && !faulty ? { ...question, ...draft, name } : null,
  );
  return (
    <Card
      flush
      className="@4xl:sticky @4xl:top-4 @4xl:max-h-[calc(100dvh-2rem)] @4xl:overflow-y-auto"
      title="Dry run"
      description="Follows your edits. Nothing is sent."
      actions={<IconButton label="Run again" size="sm" icon={RefreshCw} pending={!current} onClick={askAgain} />}
    >
      <div className="space-y-3 p-4">
        <Segmented label="Try it on" options={sources} {...bind("source")} />
        <SubjectFields subject={subject} bind={bind} />
        {faulty && <Callout tone="neutral">Mend the fault in the rule to see what it would do.</Callout>}
        {failure && <Callout tone="warning">{failure}</Callout>}
      </div>
      <div aria-busy={!current || undefined}>{output && <DryRunResults run={output} />}</div>
    </Card>
  );
}
