"use client";

import { Plug, Unplug } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { NameLink } from "../messages/links.tsx";
import { refOf } from "../queues/queue-data.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Code } from "../ui/code-block.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import type { Channel } from "./channel-data.ts";

interface PairingProps {
  channel: Channel;
  /** An earlier ping says nothing of the new pairing. */
  onChange: () => void;
}

function PairForm({ channel, onChange, onClose }: PairingProps & { onClose: () => void }): ReactNode {
  const pair = useAction(useTRPC().channels.pair.mutationOptions(), {
    success: "Paired. Ping it to check the link.",
    onSuccess: () => {
      onChange();
      onClose();
    },
  });
  const form = useObjectForm({
    kind: "channel",
    object: channel,
    valuesOf: ({ url }: Channel) => ({ url: url ?? "", credential: "" }),
    groups: [["url", "credential"]],
    secrets: ["credential"],
    save: (values, condition) => pair.submit({ ...refOf(channel), ...condition, ...values }),
  });
  return (
    <Form form={form} submitLabel="Pair" onCancel={onClose}>
      <Field label="URL" name="url" hint="Where the receiver's installation is served.">
        <Input required mono type="url" placeholder="https://signalbox.example.com" {...form.bind("url")} />
      </Field>
      <Field
        label="Credential"
        name="credential"
        hint="Issued on the receiver's page. It is stored encrypted, and never shown."
      >
        <Input
          required
          mono
          type="password"
          autoComplete="new-password"
          placeholder="sbc_…"
          {...form.bind("credential")}
        />
      </Field>
    </Form>
  );
}

function Partner({ channel: { name, url, remoteManager, state } }: { channel: Channel }): ReactNode {
  if (url)
    return (
      <p>
        It sends to <Code>{url}</Code>, with a credential that the receiver there issued.
      </p>
    );
  if (remoteManager && state !== "unpaired") {
    return (
      <p>
        It paired itself with the receiver <NameLink kind="channel" name={name} manager={remoteManager} /> on{" "}
        {remoteManager}. Within a tenant, no credential is needed.
      </p>
    );
  }
  return (
    <p>
      Within this tenant, it pairs itself when exactly one other manager has a receiver named <Code>{name}</Code>. For
      another tenant or installation, issue a credential on the receiver's page there, and pair with it here.
    </p>
  );
}

export function Pairing({ channel, onChange }: PairingProps): ReactNode {
  const [open, setOpen] = useState<"pair" | "unpair" | null>(null);
  const [ifMatch, setIfMatch] = useState(channel.etag);
  const close = (): void => setOpen(null);
  const unpair = useAction(useTRPC().channels.unpair.mutationOptions(), { success: "Unpaired", onSuccess: onChange });
  function askToUnpair(): void {
    setIfMatch(channel.etag);
    setOpen("unpair");
  }
  return (
    <Card title="Pairing">
      <Partner channel={channel} />
      <div className="flex flex-wrap gap-2">
        <Button
          changes
          icon={Plug}
          variant={channel.state === "unpaired" ? "primary" : "secondary"}
          onClick={() => setOpen("pair")}
        >
          {channel.url ? "Change URL or credential" : "Pair with another installation"}
        </Button>
        {channel.url && (
          <Button changes icon={Unplug} onClick={askToUnpair}>
            Unpair
          </Button>
        )}
      </div>
      <Dialog title={`Pair ${channel.name}`} open={open === "pair"} onOpenChange={close}>
        <PairForm channel={channel} onChange={onChange} onClose={close} />
      </Dialog>
      <ConfirmDialog
        open={open === "unpair"}
        onOpenChange={close}
        title={`Unpair ${channel.name}?`}
        description="It forgets the URL and the credential, and looks for its receiver in this tenant. Messages wait meanwhile."
        verb="Unpair"
        onConfirm={() => unpair.submit({ ...refOf(channel), ifMatch })}
      />
    </Card>
  );
}
