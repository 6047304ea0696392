"use client";

import { Eraser, History, Route, Send, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { DeleteDialog } from "../deletion/delete-dialog.tsx";
import { paths } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { DropdownMenu, MenuItem, MenuSeparator } from "../ui/dropdown-menu.tsx";
import { type Queue, refOf } from "./queue-data.ts";
import { SendMessage } from "./send-message.tsx";
import { StartJob } from "./start-job.tsx";

export function QueueActions({ queue }: { queue: Queue }): ReactNode {
  const trpc = useTRPC();
  const router = useRouter();
  const [{ send }, setUrl] = useUrlState({ send: "" });
  const [open, setOpen] = useState<"purge" | "replay" | "delete" | null>(null);
  const close = (): void => setOpen(null);
  const probe = useAction(trpc.tracing.probe.mutationOptions(), {
    onSuccess: ({ id }) => router.push(paths.message(id)),
  });
  const remove = useAction(trpc.queues.delete.mutationOptions(), {
    success: "Queue deleted",
    onSuccess: () => router.push(paths.queues),
  });
  return (
    <>
      <Button changes icon={Route} pending={probe.pending} onClick={() => probe.run(refOf(queue))}>
        Probe route
      </Button>
      <Button variant="primary" icon={Send} onClick={() => setUrl({ send: "1" })}>
        Send a message
      </Button>
      <DropdownMenu>
        <MenuItem
          changes
          icon={History}
          disabled={queue.type === "remote" || queue.type === "transmission"}
          onSelect={() => setOpen("replay")}
        >
          Replay
        </MenuItem>
        <MenuSeparator />
        <MenuItem destructive icon={Eraser} disabled={queue.type === "remote"} onSelect={() => setOpen("purge")}>
          Purge
        </MenuItem>
        <MenuItem destructive icon={Trash2} disabled={queue.system} onSelect={() => setOpen("delete")}>
          Delete queue
        </MenuItem>
      </DropdownMenu>
      <Dialog
        wide
        title={`Send a message to ${queue.name}`}
        open={send !== ""}
        onOpenChange={() => setUrl({ send: "" })}
      >
        <SendMessage queue={queue} onClose={() => setUrl({ send: "" })} />
      </Dialog>
      {(open === "purge" || open === "replay") && <StartJob kind={open} queue={queue} criteria={{}} onClose={close} />}
      {open === "delete" && (
        <DeleteDialog
          noun="queue"
          {...refOf(queue)}
          consequence="Only an empty queue can be deleted. Its triggers stay, and resume if it is made again."
          onDelete={(confirmed) => remove.submit({ ...refOf(queue), ifMatch: queue.etag, ...confirmed })}
          onClose={close}
        />
      )}
    </>
  );
}
