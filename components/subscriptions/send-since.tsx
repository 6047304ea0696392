"use client";

import { History, RotateCcw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { TimeInput } from "../messages/time-input.tsx";
import { refOf } from "../queues/queue-data.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { DoneButton } from "../ui/done-button.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { pluralise } from "../ui/format.ts";
import { useForm } from "../ui/use-form.ts";
import type { Subscription } from "./subscription-values.ts";
import { useSendSince } from "./use-send-since.ts";

const dayMs = 86_400_000;

const kinds = {
  recover: {
    verb: "Recover failures",
    icon: RotateCcw,
    effect: "Sends again what has failed for good, and retries now what waits for a retry. The oldest go first.",
    // Longer than the five days of failures that switch a subscription off.
    days: 7,
    none: "No failure since then could be sent again.",
  },
  sendMissed: {
    verb: "Send missed",
    icon: History,
    effect: "Sends what it has never had a copy of, and would get if it were published now. The oldest go first.",
    days: 1,
    none: "Of the messages that are retained since then, none was left to send.",
  },
};

interface SendSinceProps {
  kind: keyof typeof kinds;
  subscription: Subscription;
}

function Sending({ kind, subscription, onClose }: SendSinceProps & { onClose: () => void }): ReactNode {
  const { verb, days, none } = kinds[kind];
  // To the minute, which is all that the field shows.
  const [since, setSince] = useState(() => new Date(new Date(Date.now() - days * dayMs).setSeconds(0, 0)).toJSON());
  const [done, setDone] = useState(false);
  const send = useAction(useTRPC().subscriptions[kind].mutationOptions());
  const { sent, skipped, run, forgetPlace } = useSendSince((place) =>
    send.submit({ ...refOf(subscription), ...place }),
  );
  const form = useForm({}, async () => {
    const outcome = await run(since);
    setDone(true);
    // The dialog was closed while this ran, so only a toast can say how many were queued.
    if (outcome.closed)
      toast.info(`${outcome.finished ? "Finished" : "Stopped"} after queuing ${pluralise(outcome.sent, "message")}`);
  });
  const paused = subscription.webhook?.paused && "They wait until the subscription is resumed.";
  if (done) {
    return (
      <>
        <Callout
          tone={sent > 0 ? "success" : "neutral"}
          title={sent > 0 ? `Queued ${pluralise(sent, "message")}` : none}
        >
          {sent > 0 && (paused || "The list of deliveries shows how each one fares.")}
        </Callout>
        {skipped > 0 && (
          <Callout tone="warning" title={`Skipped ${pluralise(skipped, "message")}`}>
            They were erased meanwhile, or a reader has their dead letter.
          </Callout>
        )}
        <DoneButton autoFocus onClick={onClose} />
      </>
    );
  }
  return (
    <Form form={form} submitLabel={verb} onCancel={onClose}>
      <Field label="Of the messages published since" name="since" hint="In your time zone.">
        <TimeInput
          required
          disabled={form.pending}
          value={since}
          onChange={(time) => {
            setSince(time);
            forgetPlace();
          }}
        />
      </Field>
      {paused && <Callout tone="warning">{paused}</Callout>}
      <p role="status" className="empty:hidden">
        {(form.pending || sent > 0) && `Queued ${pluralise(sent, "message")} so far. `}
        {form.pending ? "Closing this stops it." : sent > 0 && "Another try goes on from there."}
      </p>
    </Form>
  );
}

export function SendSince({ kind, subscription }: SendSinceProps): ReactNode {
  const { verb, icon, effect } = kinds[kind];
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button changes icon={icon} onClick={() => setOpen(true)}>
        {verb}
      </Button>
      <Dialog title={`${verb}: ${subscription.name}`} description={effect} open={open} onOpenChange={setOpen}>
        <Sending kind={kind} subscription={subscription} onClose={() => setOpen(false)} />
      </Dialog>
    </>
  );
}
