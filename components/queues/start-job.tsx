"use client";

import { type ReactNode, useState } from "react";
import { type Inputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { usePreview } from "../api/use-preview.ts";
import { TimeInput } from "../messages/time-input.tsx";
import { Callout } from "../ui/callout.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { Field } from "../ui/field.tsx";
import { NumberInput } from "../ui/number-input.tsx";
import { qualifiedName } from "../ui/qualified-name.ts";
import { CriteriaTags } from "./criteria-tags.tsx";
import { effectsOnTopic, effectsWithTarget, type JobKind, jobKinds } from "./job-kinds.ts";
import { describeOutcome } from "./job-outcome.ts";
import { QueuePicker } from "./name-pickers.tsx";
import { type QueueRef, refOf } from "./queue-data.ts";

export type JobCriteria = Omit<Inputs["recovery"]["purge"], keyof QueueRef | "perSecond" | "dryRun" | "preview">;

interface StartJobProps {
  kind: JobKind;
  queue: QueueRef;
  criteria: JobCriteria;
  /** Of a redrive: their own queue is gone, so they need another. */
  needsTarget?: boolean;
  onTopic?: boolean;
  /** Says more about which messages these are. */
  children?: ReactNode;
  onClose: () => void;
}

const hourMs = 3_600_000;

/** Confirms a purge, redrive or replay with the count of a dry run, and binds it to the messages that were counted. */
export function StartJob({ kind, queue, criteria, needsTarget, onTopic, children, onClose }: StartJobProps): ReactNode {
  const { verb } = jobKinds[kind];
  const effect = (onTopic && effectsOnTopic[kind]) || jobKinds[kind].effect;
  const [from, setFrom] = useState(() => criteria.from ?? new Date(Date.now() - hourMs).toISOString());
  const [to, setTo] = useState(criteria.to ?? "");
  const [perSecond, setPerSecond] = useState<number | null>(null);
  const [target, setTarget] = useState("");
  const goesElsewhere = kind === "replay" ? target !== "" && target !== queue.name : target !== "" || needsTarget;
  // The three procedures differ only in the criteria that they take, which the server checks.
  const options = useTRPC().recovery[(kind === "redrive" ? "redriveQueue" : kind) as "purge"].mutationOptions();
  const input = {
    ...refOf(queue),
    ...criteria,
    ...(kind === "replay" && { from, to: to || undefined }),
    ...(target && { target }),
  };
  const { shown, failure, confirm } = usePreview(options, needsTarget && !target ? null : input);
  const start = useAction(options, {
    success: ({ job }) => (job?.status === "done" ? describeOutcome(job) : `${verb} started`),
  });
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title={`${verb} messages of ${qualifiedName(queue.name, queue.manager)}`}
      description={goesElsewhere ? effectsWithTarget[kind] : effect}
      verb={shown?.exact === false ? `${verb} at least` : verb}
      touches={shown && { count: shown.count, noun: "message" }}
      destructive={kind === "purge"}
      onConfirm={() => confirm(({ preview }) => start.submit({ ...input, preview, perSecond: perSecond ?? undefined }))}
    >
      {children}
      <CriteriaTags criteria={kind === "replay" ? { ...criteria, from: undefined, to: undefined } : criteria} />
      {kind === "replay" && (
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label={onTopic ? "That were published from" : "That left the queue from"} name="from">
            <TimeInput required value={from} onChange={setFrom} />
          </Field>
          <Field optional label="Until" name="to">
            <TimeInput value={to} onChange={setTo} />
          </Field>
        </div>
      )}
      {kind !== "purge" && (
        <Field
          optional={!needsTarget}
          label="To another queue"
          name="target"
          hint={needsTarget && "The queue that they came from has been deleted."}
        >
          <QueuePicker
            manager={queue.manager}
            topics={kind === "replay"}
            noneLabel={needsTarget ? undefined : "Where they came from"}
            value={target}
            onChange={setTarget}
          />
        </Field>
      )}
      <Field optional label="Pace" name="perSecond">
        <NumberInput min={1} unit="messages a second, at most" value={perSecond} onChange={setPerSecond} />
      </Field>
      {kind !== "replay" && <p className="text-muted text-xs">Messages that arrive after this count are left alone.</p>}
      {failure && <Callout tone="danger">{failure}</Callout>}
    </ConfirmDialog>
  );
}
