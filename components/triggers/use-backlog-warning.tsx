"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { problemOf, withoutOuterKey } from "../api/problem.ts";
import { type Inputs, useTRPC } from "../api/trpc.ts";
import { Callout } from "../ui/callout.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { pluralise } from "../ui/format.ts";
import { qualifiedName } from "../ui/qualified-name.ts";
import { backlogEffects, type QueuePreview } from "./backlog-effects.ts";

interface Question {
  verb: string;
  queues: QueuePreview[];
  /** A save was refused, because the counts had grown since they were shown. */
  grown: boolean;
  answer: (accepted: boolean) => void;
}

interface BacklogWarning {
  /**
   * Saves at once if the change leaves every waiting message alone. Otherwise it shows the counts, with `verb` on the
   * button, and gives undefined if the person declines. `save` must send the `preview`, which binds it to the counts.
   */
  confirm: <Saved>(
    change: Inputs["browsing"]["previewChange"],
    verb: string,
    save: (preview: string) => Promise<Saved>,
  ) => Promise<Saved | undefined>;
  dialog: ReactNode;
}

function removes({ discarded, deadLettered }: QueuePreview): boolean {
  return discarded + deadLettered > 0;
}

function Effects({ preview }: { preview: QueuePreview }): ReactNode {
  const { queue, manager, waiting } = preview;
  const name = qualifiedName(queue, manager);
  return (
    <Callout tone={removes(preview) ? "danger" : "warning"} title={`${name} holds ${pluralise(waiting, "message")}`}>
      {backlogEffects(preview).join(" ")}
    </Callout>
  );
}

/** To be asked before a rule or a trigger is saved, since triggers then look again at all that waits. */
export function useBacklogWarning(): BacklogWarning {
  const count = useMutation(useTRPC().browsing.previewChange.mutationOptions());
  const [question, setQuestion] = useState<Question | null>(null);
  const ask = (asked: Omit<Question, "answer">): Promise<boolean> =>
    new Promise<boolean>((answer) => setQuestion({ ...asked, answer })).finally(() => setQuestion(null));
  return {
    async confirm(change, verb, save) {
      const [kind = ""] = Object.keys(change);
      for (let grown = false; ; grown = true) {
        const { preview, ...counted } = await count
          .mutateAsync(change)
          .catch((error: unknown) => Promise.reject(withoutOuterKey(error, kind)));
        const queues = counted.queues.filter((it) => backlogEffects(it).length > 0);
        if (queues.length > 0 && !(await ask({ verb, queues, grown }))) return undefined;
        try {
          return await save(preview);
        } catch (error) {
          const { code, field } = problemOf(error);
          // With nothing to show a second time, trying again would never end.
          if (code !== "conflict" || field !== "preview" || (grown && queues.length === 0)) throw error;
        }
      }
    },
    dialog: question && (
      <ConfirmDialog
        open
        title="Apply this to the messages that wait?"
        description={`${question.grown ? "More messages wait than when you looked, so nothing was saved. " : ""}Triggers look at them again as soon as the change is saved.`}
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
