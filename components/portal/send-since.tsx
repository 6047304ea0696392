"use client";

import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useSendSince } from "../subscriptions/use-send-since.ts";
import { Callout } from "../ui/callout.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { pluralise } from "../ui/format.ts";
import { Select } from "../ui/select.tsx";
import { useForm } from "../ui/use-form.ts";
import type { Opening } from "./endpoint-form.tsx";
import type { Endpoint } from "./portal-data.ts";

const HOUR_MS = 3_600_000;

const periods = [
  { value: "1", label: "The last hour" },
  { value: "24", label: "The last 24 hours" },
  { value: "168", label: "The last 7 days" },
  { value: "720", label: "The last 30 days" },
  { value: "all", label: "As far back as they are kept" },
];

const kinds = {
  recover: {
    title: "Recover failed events",
    description:
      "Sends again each event that failed, and retries now those that wait for a retry. Delivered events are left alone.",
    period: "all",
    none: "No failed event from that time can be sent again.",
    sent: "queued to be sent again",
  },
  sendMissed: {
    title: "Send missed events",
    description:
      "Sends the events that this endpoint listens for but never had, such as those from before you added it or chose their type.",
    period: "24",
    none: "The endpoint missed no event in that time.",
    sent: "queued to be sent",
  },
};

interface SendSinceProps {
  kind: keyof typeof kinds;
  endpoint: Endpoint;
}

function Sending({ kind, endpoint, onClose }: SendSinceProps & { onClose: () => void }): ReactNode {
  const words = kinds[kind];
  const [period, setPeriod] = useState(words.period);

  const [foundNone, setFoundNone] = useState(false);

  const send = useAction(useTRPC().portal[kind].mutationOptions());
  const { sent, run, forgetPlace } = useSendSince((place) => send.submit({ endpointId: endpoint.id, ...place }));
  const form = useForm({}, async () => {
    const since = new Date(period === "all" ? 0 : Date.now() - Number(period) * HOUR_MS).toISOString();
    const { sent: total, finished, closed } = await run(since);
    const outcome = `${pluralise(total, "event")} ${words.sent}`;
    if (!finished) return void toast.info(`Stopped early, with ${outcome}`);
    if (total === 0) return setFoundNone(true);
    toast.success(outcome);
    if (!closed) onClose();
  });
  const choose = (value: string): void => {
    setPeriod(value);
    setFoundNone(false);
    forgetPlace();
  };
  return (
    <Form form={form} submitLabel={words.title} onCancel={onClose}>
      <Field label="Events created in" name="since">
        <Select options={periods} value={period} onChange={choose} disabled={form.pending} />
      </Field>
      {endpoint.paused && <Callout tone="warning">They will wait until you resume the endpoint.</Callout>}
      <div role="status" className="empty:hidden">
        {sent > 0 && `${pluralise(sent, "event")} ${words.sent} so far.`}
        {foundNone && <Callout tone="neutral">{words.none}</Callout>}
      </div>
    </Form>
  );
}

export function SendSince({ kind, endpoint, ...opening }: SendSinceProps & Opening): ReactNode {
  return (
    <Dialog title={kinds[kind].title} description={kinds[kind].description} {...opening}>
      <Sending kind={kind} endpoint={endpoint} onClose={() => opening.onOpenChange(false)} />
    </Dialog>
  );
}
