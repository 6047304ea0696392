"use client";

import { CircleStop, Play, Radar, Repeat } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { refOf } from "../queues/queue-data.ts";
import { paths } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { DeleteMenu } from "../ui/delete-menu.tsx";
import { MenuItem } from "../ui/dropdown-menu.tsx";
import { pluralise } from "../ui/format.ts";
import type { Channel } from "./channel-data.ts";

export type Ping = Outputs["channels"]["ping"];

export function ChannelControls({ channel, onPing }: { channel: Channel; onPing: (ping?: Ping) => void }): ReactNode {
  const { channels } = useTRPC();
  const router = useRouter();
  const [resending, setResending] = useState(false);
  const { name, state, since, depth, inDoubt } = channel;
  const ref = refOf(channel);
  const sender = channel.type === "sender";
  const ping = useAction(channels.ping.mutationOptions(), { onSuccess: onPing });
  const start = useAction(channels.start.mutationOptions(), {
    // A sender has yet to reach its receiver, and the badge says how that goes.
    success: ({ type }) => (type === "sender" ? "Start requested" : "Channel started"),
    onSuccess: () => onPing(),
  });
  const stop = useAction(channels.stop.mutationOptions(), { success: "Channel stopped", onSuccess: () => onPing() });
  const remove = useAction(channels.delete.mutationOptions(), {
    success: "Channel deleted",
    onSuccess: () => router.push(paths.channels),
  });
  const startable = state === "stopped" || (sender && (state === "inactive" || state === "retrying"));
  return (
    <>
      {sender && (
        <Button changes icon={Radar} pending={ping.pending} onClick={() => ping.run(ref)}>
          Ping
        </Button>
      )}
      {state !== "stopped" && (
        <Button changes icon={CircleStop} pending={stop.pending} onClick={() => stop.run(ref)}>
          Stop
        </Button>
      )}
      {startable && (
        <Button variant="primary" icon={Play} pending={start.pending} onClick={() => start.run({ ...ref, since })}>
          {state === "retrying" ? "Retry now" : "Start"}
        </Button>
      )}
      <DeleteMenu
        noun="channel"
        manager={channel.manager}
        name={name}
        consequence={
          sender
            ? `Its transmission queue stays, with ${pluralise(depth, "message")}, for the next sender.`
            : "Its sender can no longer deliver, and every credential of it is revoked."
        }
        onDelete={(confirmed) => remove.submit({ ...ref, ifMatch: channel.etag, ...confirmed })}
      >
        {sender && (
          <MenuItem changes icon={Repeat} disabled={!inDoubt} onSelect={() => setResending(true)}>
            Resend the batch in doubt
          </MenuItem>
        )}
      </DeleteMenu>
      <ConfirmDialog
        open={resending}
        onOpenChange={setResending}
        title="Resend the batch in doubt?"
        description="Only needed after pairing with a different receiver. The earlier one may have the batch already, and then both will."
        verb="Start and resend"
        onConfirm={() => start.submit({ ...ref, since, resend: true })}
      />
    </>
  );
}
