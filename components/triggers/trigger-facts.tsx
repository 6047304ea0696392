"use client";

import { ArrowDownToLine, Eye, Lock } from "lucide-react";
import { type ReactNode, use } from "react";
import { toast } from "sonner";
import { problemOf } from "../api/problem.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useSwitch } from "../changes/use-object.ts";
import { NameLink } from "../messages/links.tsx";
import type { Choice } from "../ui/choice-cards.tsx";
import { ReadOnlyContext } from "../ui/read-only.ts";
import { Switch } from "../ui/switch.tsx";
import { useBacklogWarning } from "./use-backlog-warning.tsx";

export type Trigger = Outputs["triggers"]["get"];

export const processingTypes: Record<Trigger["processing"], Choice> = {
  retrieve: {
    label: "Retrieve",
    icon: ArrowDownToLine,
    purpose: "Removes a message once a rule has matched and its actions have succeeded.",
  },
  peek: { label: "Peek", icon: Eye, purpose: "Acts on each message once, and leaves it in the queue." },
  transactional: {
    label: "Transactional",
    icon: Lock,
    purpose: "Removes a message in one commit with its forwards, commands and replies.",
  },
};

export const unmatchedOptions = [
  { value: "keep", label: "Stays in the queue" },
  { value: "deadLetter", label: "Is dead-lettered" },
  { value: "discard", label: "Is discarded" },
] as const;

export function EnabledSwitch({ trigger }: { trigger: Trigger }): ReactNode {
  const { name, manager, enabled } = trigger;
  const patch = useAction(useSwitch("trigger", trigger, useTRPC().triggers.patch.mutationOptions()), {
    success: (trigger) => `${trigger.name} is ${trigger.enabled ? "enabled" : "disabled"}`,
  });
  const backlog = useBacklogWarning();
  // Disabling one trigger can leave another to discard what waits, so both directions are asked about.
  function turn(enabled: boolean): void {
    const change = { name, manager, enabled };
    backlog
      .confirm({ trigger: change }, enabled ? "Enable" : "Disable", (preview) => patch.submit({ ...change, preview }))
      .catch((error: unknown) => toast.error(problemOf(error).detail));
  }
  return (
    <>
      <Switch aria-label={`Enable ${name}`} disabled={use(ReadOnlyContext)} value={enabled} onChange={turn} />
      {backlog.dialog}
    </>
  );
}

/** Its queue as it is named, and where that leads if it is a remote queue. */
export function WatchedName({ trigger: { queue, manager, watches, status } }: { trigger: Trigger }): ReactNode {
  const real = watches.manager === manager ? watches.queue : `${watches.queue}@${watches.manager}`;
  const end = status === "waiting" ? real : <NameLink kind="queue" name={real} manager={manager} />;
  if (queue === real || queue === `${real}@${manager}`) return end;
  return (
    <>
      {end} <span className="text-muted">through</span>{" "}
      {queue.includes("@") ? queue : <NameLink kind="queue" name={queue} manager={manager} />}
    </>
  );
}

export function Serialized({ trigger: { name, manager, serializedBy } }: { trigger: Trigger }): ReactNode {
  if (serializedBy === null) return <span className="text-muted">No</span>;
  if (serializedBy === name) return "Yes";
  return (
    <>
      Because of <NameLink kind="trigger" name={serializedBy} manager={manager} />
    </>
  );
}
