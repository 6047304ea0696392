"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { type Inputs, useTRPC } from "../api/trpc.ts";
import { defaultManager } from "../shell/paths.ts";
import { Callout } from "../ui/callout.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { pluralise } from "../ui/format.ts";
import { backlogEffects, type QueuePreview } from "./backlog-effects.ts";

interface Question {
  verb: string;
  queues: QueuePreview[];
  answer: (accepted: boolean) => void;
}

interface BacklogWarning {
  /**
   * True at once if the change leaves every waiting message alone. Otherwise it shows the counts, with `verb` on the
   * button, and gives the person's answer. It rejects where saving the change would be refused.
   */
  accepts: (change: Inputs["browsing"]["previewChange"], verb: string) => Promise<boolean>;
  dialog: ReactNode;
}

function removes({ discarded, deadLettered }: QueuePreview): boolean {
  return discarded + deadLettered > 0;
}

function Effects({ preview }: { preview: QueuePreview }): ReactNode {
  const { queue, manager, waiting } = preview;
  const name = manager === defaultManager ? queue : `${queue}@${manager}`;
  return (
    <Callout tone={removes(preview) ? "danger" : "warning"} title={`${name} holds ${pluralise(waiting, "message")}`}>
      {backlogEffects(preview).join(" ")}
    </Callout>
  );
}

/** To be asked before a rule or a trigger is saved, since triggers then look again at all that waits. */
export function useBacklogWarning(): BacklogWarning {
  const preview = useMutation(useTRPC().browsing.previewChange.mutationOptions());
  const [question, setQuestion] = useState<Question | null>(null);
  return {
    async accepts(change, verb) {
      const queues = (await preview.mutateAsync(change)).queues.filter((it) => backlogEffects(it).length > 0);
      if (queues.length === 0) return true;
      return new Promise<boolean>((answer) => setQuestion({ verb, queues, answer })).finally(() => setQuestion(null));
    },
    dialog: question && (
      <ConfirmDialog
        open
        title="Apply this to the messages that wait?"
        description="Triggers look at them again as soon as the change is saved."
        verb={question.verb}
        destructive={question.queues.some(removes)}
        onConfirm={async () => question.answer(true)}
        onOpenChange={() => question.answer(false)}
      >
        {question.queues.map((it) => (
          <Effects key={`${it.queue}@${it.manager}`} preview={it} />
        ))}
      </ConfirmDialog>
    ),
  };
}
