"use client";

import { Pause, Play, Send } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useSwitch } from "../changes/use-object.ts";
import { TestAnswer } from "../endpoints/send-test.tsx";
import { refOf } from "../queues/queue-data.ts";
import { paths } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { Combobox } from "../ui/combobox.tsx";
import { DeleteMenu } from "../ui/delete-menu.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { useForm } from "../ui/use-form.ts";
import { useListedLabels } from "./subscription-fields.tsx";
import type { Subscription } from "./subscription-values.ts";

interface Props {
  subscription: Subscription;
}

function TestEvent({ subscription }: Props): ReactNode {
  const labels = useListedLabels(subscription).map(({ name }) => name);
  const [result, setResult] = useState<Outputs["subscriptions"]["test"]>();
  const test = useAction(useTRPC().subscriptions.test.mutationOptions(), { onSuccess: setResult });
  const form = useForm({ label: "" }, ({ label }) => {
    setResult(undefined);
    return test.submit({ ...refOf(subscription), label: label || undefined });
  });
  return (
    <>
      <Form form={form} submitLabel="Send">
        <Field optional label="Label" name="label" hint="One that the topic lists. Its example is the body.">
          <Combobox noneLabel="None: a plain test" options={labels} {...form.bind("label")} />
        </Field>
      </Form>
      <div role="status">{result && <TestAnswer result={result} />}</div>
    </>
  );
}

function WebhookActions({ subscription }: Props): ReactNode {
  const paused = subscription.webhook?.paused;
  const [testing, setTesting] = useState(false);
  const patch = useAction(useSwitch("subscription", subscription, useTRPC().subscriptions.patch.mutationOptions()), {
    success: ({ webhook }) => (webhook?.paused ? "Subscription paused" : "Subscription resumed"),
  });

  return (
    <>
      <Button
        changes
        icon={paused ? Play : Pause}
        pending={patch.pending}
        onClick={() => patch.run({ ...refOf(subscription), webhook: { paused: !paused } })}
      >
        {paused ? "Resume" : "Pause"}
      </Button>
      <Button variant="primary" icon={Send} onClick={() => setTesting(true)}>
        Send a test event
      </Button>
      <Dialog
        title={`Send a test event to ${subscription.name}`}
        description="One signed call. It is not retried, and is not listed among the deliveries."
        open={testing}
        onOpenChange={setTesting}
      >
        <TestEvent subscription={subscription} />
      </Dialog>
    </>
  );
}

export function SubscriptionActions({ subscription }: Props): ReactNode {
  const { webhook, etag } = subscription;
  const router = useRouter();
  const remove = useAction(useTRPC().subscriptions.delete.mutationOptions(), {
    success: "Subscription deleted",
    onSuccess: () => router.push(paths.subscriptions),
  });
  return (
    <>
      {webhook && <WebhookActions subscription={subscription} />}
      <DeleteMenu
        noun="subscription"
        {...refOf(subscription)}
        consequence={
          webhook
            ? "It gets no more copies, and its secret and its list of deliveries go with it. Its dead letters stay."
            : "It gets no more copies. Those that it has put on its queue stay there."
        }
        onDelete={(confirmed) => remove.submit({ ...refOf(subscription), ifMatch: etag, ...confirmed })}
      />
    </>
  );
}
