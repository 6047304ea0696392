"use client";

import { useMutation } from "@tanstack/react-query";
import { Cable } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ComponentProps, ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { ManagerPicker } from "../queues/name-pickers.tsx";
import { defaultManager, paths, withQuery } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { Code } from "../ui/code-block.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Switch } from "../ui/switch.tsx";
import { useForm } from "../ui/use-form.ts";
import { channelNameOf, linkConfiguration, type Route } from "./link-configuration.ts";

type Look = Pick<ComponentProps<typeof Button>, "variant">;

function linksOf({ from, to, bothWays }: Route & { bothWays: boolean }): Route[] {
  if (!to || from === to) return [];
  return bothWays
    ? [
        { from, to },
        { from: to, to: from },
      ]
    : [{ from, to }];
}

function LinkPreview({ link }: { link: Route }): ReactNode {
  const { from, to } = link;
  const channel = <Code>{channelNameOf(link)}</Code>;
  return (
    <div className="space-y-2 rounded-lg border bg-canvas p-3">
      <p className="wrap-anywhere font-medium">
        {from} → {to}
      </p>
      <DescriptionList
        items={{
          Queue: (
            <>
              <Code>{to}</Code> on {from}, a transmission queue whose first message starts the sender
            </>
          ),
          Sender: (
            <>
              {channel} on {from}
            </>
          ),
          Receiver: (
            <>
              {channel} on {to}
            </>
          ),
        }}
      />
    </div>
  );
}

function ConnectForm({ from, onClose }: { from: string; onClose: () => void }): ReactNode {
  const { configuration } = useTRPC();
  const router = useRouter();
  const diff = useMutation(configuration.diff.mutationOptions());
  const apply = useAction(configuration.import.mutationOptions(), {
    success: ({ changes }) => (changes.length > 0 ? "Managers connected" : "They were connected already"),
  });
  const form = useForm({ from, to: "", bothWays: true }, async (values) => {
    const links = linksOf(values);
    if (links.length === 0) throw new Error("Choose two different managers.");
    const file = linkConfiguration(links);
    const { changes, preview } = await diff.mutateAsync({ file });
    const taken = changes.find(({ action }) => action !== "create");
    if (taken) {
      throw new Error(
        `The manager "${taken.manager}" already has a ${taken.kind} named "${taken.name}", with other settings. Nothing was changed. Add what is missing with New channel.`,
      );
    }
    // With the preview, an object that somebody has made since that check is not replaced.
    await apply.submit({ file, preview });
    router.push(paths.channel(channelNameOf(values), { manager: values.from }));
  });
  return (
    <Form form={form} submitLabel="Connect" onCancel={onClose}>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="From">
          <ManagerPicker {...form.bind("from")} />
        </Field>
        <Field
          label="To"
          hint={
            <>
              Not there yet?{" "}
              <Link className="link" href={withQuery(paths.managers, { new: "1" })}>
                Create a manager
              </Link>
              .
            </>
          }
        >
          <ManagerPicker {...form.bind("to")} />
        </Field>
      </div>
      <Field inline label="Both ways" hint="A channel goes one way. Replies and reports need a second one.">
        <Switch {...form.bind("bothWays")} />
      </Field>
      {linksOf(form.values).map((link) => (
        <LinkPreview key={link.from} link={link} />
      ))}
    </Form>
  );
}

/** Opens the dialog of the page's `ConnectManagers`. */
export function ConnectButton(look: Look): ReactNode {
  const [, setUrl] = useUrlState({ connect: "" });
  return (
    <Button changes icon={Cable} {...look} onClick={() => setUrl({ connect: "1" })}>
      Connect two managers
    </Button>
  );
}

export function ConnectManagers({ from = defaultManager, ...look }: Look & { from?: string }): ReactNode {
  const [{ connect }, setUrl] = useUrlState({ connect: "" });
  const close = (): void => setUrl({ connect: "" });
  return (
    <>
      <ConnectButton {...look} />
      <Dialog
        title="Connect two managers"
        description="Makes all that a put to QUEUE@MANAGER needs in order to cross."
        open={connect !== ""}
        onOpenChange={close}
      >
        <ConnectForm from={from} onClose={close} />
      </Dialog>
    </>
  );
}
