"use client";

import { useQueryClient } from "@tanstack/react-query";
import { ArrowLeft, Check } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import type { Watched } from "../rules/dry-run.tsx";
import { defaultManager, paths } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { cn } from "../ui/cn.ts";
import { Form } from "../ui/form.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { useRefuseTaken } from "../ui/use-refuse-taken.ts";
import { QueueStep, type TriggerValues, useWatched } from "./queue-step.tsx";
import { RulesStep } from "./rules-step.tsx";
import type { Trigger } from "./trigger-facts.tsx";
import { useBacklogWarning } from "./use-backlog-warning.tsx";

type Step = "queue" | "rules";

function Progress({ step }: { step: Step }): ReactNode {
  const reached = step === "queue" ? 0 : 1;
  return (
    <ol aria-label="Steps" className="grid grid-cols-2 gap-2">
      {["Queue and processing", "Rules"].map((title, index) => (
        <li
          key={title}
          aria-current={index === reached && "step"}
          className={cn(
            "flex items-center gap-2 border-b-2 pb-2 font-medium",
            index <= reached ? "border-accent" : "text-muted",
          )}
        >
          <span
            className={cn(
              "grid size-5 shrink-0 place-items-center rounded-full text-xs",
              index <= reached ? "bg-accent text-on-solid" : "bg-subtle",
            )}
          >
            {index < reached ? <Check className="size-3" /> : index + 1}
          </span>
          {title}
        </li>
      ))}
    </ol>
  );
}

const blank: TriggerValues = {
  ...{ name: "", description: "", queue: "", manager: defaultManager },
  ...{ enabled: true, processing: "retrieve", serialized: false, unmatched: "keep", rules: [] },
};

function valuesOf(trigger: TriggerValues): TriggerValues {
  const { name, description, queue, manager, enabled, processing, serialized, unmatched, rules } = trigger;
  return { name, description, queue, manager, enabled, processing, serialized, unmatched, rules };
}

interface WizardProps {
  /** Absent for a new trigger. */
  trigger?: Trigger;
  /** The queue that a new trigger begins with. */
  watched?: Watched;
  firstStep?: Step;
  onCancel: () => void;
}

export function TriggerWizard({ trigger, watched, firstStep = "queue", onCancel }: WizardProps): ReactNode {
  const isNew = !trigger;
  const trpc = useTRPC();
  const router = useRouter();
  const queryClient = useQueryClient();
  const refuseTaken = useRefuseTaken();
  const backlog = useBacklogWarning();
  const [step, setStep] = useState(firstStep);
  const put = useAction(trpc.triggers.put.mutationOptions(), {
    success: isNew ? "Trigger created" : "Trigger saved",
    onSuccess: ({ name, manager }) => router.replace(paths.trigger(name, { manager })),
  });

  async function checkQueue({ queue, manager }: TriggerValues): Promise<void> {
    if (!queue) throw new Error("Choose the queue to watch.");
    // A trigger that has outlived its queue can still be edited.
    if (queue === trigger?.queue) return;
    await queryClient.fetchQuery(trpc.triggers.watchable.queryOptions({ name: queue, manager }, { staleTime: 0 }));
  }

  const finish = isNew ? "Create trigger" : "Save trigger";
  const form = useObjectForm({
    kind: "trigger",
    object: trigger,
    valuesOf: (stored) => valuesOf(stored ?? { ...blank, ...watched }),
    save: async (values, condition) => {
      if (step === "rules") {
        return backlog.confirm({ trigger: values }, finish, (preview) =>
          put.submit({ ...values, ...condition, preview }),
        );
      }
      const ref = { name: values.name, manager: values.manager };
      if (isNew) await refuseTaken(trpc.triggers.get.queryOptions(ref), `The trigger "${ref.name}" already exists.`);
      await checkQueue(values);
      setStep("rules");
      return undefined;
    },
  });
  const { queue, manager } = form.values;
  const { data: leadsTo = { queue, manager } } = useWatched(form.values);
  const back = (
    <Button icon={ArrowLeft} onClick={() => setStep("queue")}>
      Back
    </Button>
  );
  return (
    <Form
      form={form}
      className="max-w-3xl"
      submitLabel={step === "queue" ? "Next: rules" : finish}
      actions={step === "rules" && back}
      onCancel={onCancel}
    >
      <Progress step={step} />
      {step === "queue" ? (
        <QueueStep form={form} isNew={isNew} />
      ) : (
        <RulesStep watched={leadsTo} {...form.bind("rules")} />
      )}
      {backlog.dialog}
    </Form>
  );
}

export function NewTrigger(): ReactNode {
  const router = useRouter();
  const [watched] = useUrlState({ queue: "", manager: defaultManager });
  const { queue, manager } = watched;
  return (
    <>
      <PageHeader title="New trigger" breadcrumb={[{ label: "Triggers", href: paths.triggers }]} />
      <TriggerWizard
        watched={watched}
        onCancel={() => router.push(queue ? paths.queue(queue, { manager, tab: "triggers" }) : paths.triggers)}
      />
    </>
  );
}
