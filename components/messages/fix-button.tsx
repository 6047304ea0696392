"use client";

import { type ReactNode, useState } from "react";
import { useTRPCClient } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { paths, withQuery } from "../shell/paths.ts";
import type { Fix } from "../timeline/timeline-data.ts";
import { useBacklogWarning } from "../triggers/use-backlog-warning.tsx";
import { Button, ButtonLink } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { actionOf } from "./apply-fix.ts";

function pageOf(fix: Fix): string | undefined {
  if (fix.type === "openMessage") return paths.message(fix.id, { subscription: fix.subscription });
  if (!("name" in fix)) return undefined;
  const { type, name, manager } = fix;
  const pages: Partial<Record<typeof type, string>> = {
    editTrigger: paths.trigger(name, { manager }),
    addTrigger: paths.newTrigger({ queue: name, manager }),
    editRule: paths.rule(name),
    editEndpoint: paths.endpoint(name, { tab: "settings" }),
    editSubscription: paths.subscription(name, { manager, tab: "settings" }),
    addSubscription: paths.topic(name, { manager }),
    editQueue: paths.queue(name, { manager, tab: "settings" }),
    addQueue: withQuery(paths.queues, { manager, new: "1" }),
    editTriggering: paths.queue(name, { manager, tab: "triggering" }),
    editChannel: paths.channel(name, { manager }),
    addChannel: withQuery(paths.channels, { manager, new: "1" }),
  };
  return pages[type];
}

export function FixButton({ fix, primary }: { fix: Fix; primary: boolean }): ReactNode {
  const api = useTRPCClient();
  const [confirming, setConfirming] = useState(false);
  const backlog = useBacklogWarning();
  async function apply(chosen: Fix): Promise<string> {
    // The trigger then looks at every message that waits, and not only at this one.
    const trigger = chosen.type === "enableTrigger" && { name: chosen.name, manager: chosen.manager, enabled: true };
    const act = async (preview?: string): Promise<string | undefined> => actionOf(chosen, preview)?.(api);
    return (await (trigger ? backlog.confirm({ trigger }, "Enable", act) : act())) ?? "";
  }
  const action = useAction({ mutationFn: apply }, { success: (done) => done });
  const look = { size: "sm", variant: primary ? "primary" : "secondary" } as const;
  const href = pageOf(fix);
  if (href)
    return (
      <ButtonLink {...look} href={href} prefetch={false}>
        {fix.label}
      </ButtonLink>
    );
  const skips = fix.type === "skip" || fix.type === "skipAhead";
  return (
    <>
      <Button
        {...look}
        changes
        pending={action.pending}
        onClick={() => (skips ? setConfirming(true) : action.run(fix))}
      >
        {fix.label}
      </Button>
      {backlog.dialog}
      {skips && (
        <ConfirmDialog
          open={confirming}
          onOpenChange={setConfirming}
          title={`Skip ${fix.type === "skip" ? "it" : "the message ahead"} on ${fix.queue}?`}
          description={`${fix.subscription ? `The copy for ${fix.subscription} of ` : ""}${fix.id} is dead-lettered, so that the messages behind it can go. It can be redriven later.`}
          verb="Skip"
          touches={{ count: 1, noun: "message" }}
          onConfirm={() => action.submit(fix)}
        />
      )}
    </>
  );
}
