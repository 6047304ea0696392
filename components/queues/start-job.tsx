"use client";

import { type ReactNode, useState } from "react";
import { type Inputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { TimeInput } from "../messages/time-input.tsx";
import { useDryRun } from "../messages/use-dry-run.ts";
import { Callout } from "../ui/callout.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { Field } from "../ui/field.tsx";
import { pluralise } from "../ui/format.ts";
import { NumberInput } from "../ui/number-input.tsx";
import { CriteriaTags } from "./criteria-tags.tsx";
import { type JobKind, jobKinds } from "./job-kinds.ts";
import { type QueueRef, refOf } from "./queue-data.ts";

export type JobCriteria = Omit<Inputs["recovery"]["purge"], keyof QueueRef | "perSecond" | "dryRun">;

interface StartJobProps {
  kind: JobKind;
  queue: QueueRef;
  criteria: JobCriteria;
  onClose: () => void;
}

const hourMs = 3_600_000;

/** Confirms a purge, redrive or replay with the count of a dry run. */
export function StartJob({ kind, queue, criteria, onClose }: StartJobProps): ReactNode {
  const { verb, past, effect } = jobKinds[kind];
  const [from, setFrom] = useState(() => criteria.from ?? new Date(Date.now() - hourMs).toISOString());
  const [to, setTo] = useState(criteria.to ?? "");
  const [perSecond, setPerSecond] = useState<number | null>(null);
  // The three procedures differ only in the criteria that they take, which the server checks.
  const options = useTRPC().recovery[(kind === "redrive" ? "redriveQueue" : kind) as "purge"].mutationOptions();
  const input = { ...refOf(queue), ...criteria, ...(kind === "replay" && { from, to: to || undefined }) };
  const { counted, failure, ifCounted } = useDryRun(options, input);
  const start = useAction(options, {
    success: ({ job }) =>
      job?.status === "done"
        ? `${past} ${pluralise(job.done, "message")}${job.skipped > 0 ? `, and skipped ${job.skipped}` : ""}`
        : `${verb} started`,
  });
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title={`${verb} messages of ${queue.name}`}
      description={effect}
      verb={counted?.exact === false ? `${verb} at least` : verb}
      touches={counted && { count: counted.count, noun: "message" }}
      destructive={kind === "purge"}
      onConfirm={() => ifCounted(() => start.submit({ ...input, perSecond: perSecond ?? undefined }))}
    >
      <CriteriaTags criteria={kind === "replay" ? { ...criteria, from: undefined, to: undefined } : criteria} />
      {kind === "replay" && (
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="That left the queue from" name="from">
            <TimeInput required value={from} onChange={setFrom} />
          </Field>
          <Field optional label="Until" name="to">
            <TimeInput value={to} onChange={setTo} />
          </Field>
        </div>
      )}
      <Field optional label="Pace" name="perSecond">
        <NumberInput min={1} unit="messages a second, at most" value={perSecond} onChange={setPerSecond} />
      </Field>
      {failure && <Callout tone="danger">{failure}</Callout>}
    </ConfirmDialog>
  );
}
