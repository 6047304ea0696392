"use client";

import { Eraser, History, Send } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { refOf } from "../queues/queue-data.ts";
import { SendMessage } from "../queues/send-message.tsx";
import { StartJob } from "../queues/start-job.tsx";
import { paths } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { DeleteMenu } from "../ui/delete-menu.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { MenuItem, MenuSeparator } from "../ui/dropdown-menu.tsx";
import type { Topic } from "./topic-data.ts";

export function TopicActions({ topic }: { topic: Topic }): ReactNode {
  const router = useRouter();
  const [{ send }, setUrl] = useUrlState({ send: "" });
  const [job, setJob] = useState<"purge" | "replay">();
  const stopPublishing = (): void => setUrl({ send: "" });
  const remove = useAction(useTRPC().topics.delete.mutationOptions(), {
    success: "Topic deleted",
    onSuccess: () => router.push(paths.topics),
  });
  return (
    <>
      <Button variant="primary" icon={Send} onClick={() => setUrl({ send: "1" })}>
        Publish a message
      </Button>
      <DeleteMenu
        noun="topic"
        {...refOf(topic)}
        consequence="Only a topic with no subscriptions and no waiting messages can be deleted. Its portal links stop working."
        onDelete={(confirmed) => remove.submit({ ...refOf(topic), ifMatch: topic.etag, ...confirmed })}
      >
        <MenuItem changes icon={History} onSelect={() => setJob("replay")}>
          Replay
        </MenuItem>
        <MenuSeparator />
        <MenuItem destructive icon={Eraser} onSelect={() => setJob("purge")}>
          Purge
        </MenuItem>
      </DeleteMenu>
      <Dialog wide title={`Publish a message to ${topic.name}`} open={send !== ""} onOpenChange={stopPublishing}>
        <SendMessage queue={topic} labels={topic.labels} onClose={stopPublishing} />
      </Dialog>
      {job && <StartJob onTopic kind={job} queue={topic} criteria={{}} onClose={() => setJob(undefined)} />}
    </>
  );
}
