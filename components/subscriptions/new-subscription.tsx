"use client";

import { Layers, Webhook } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { CustomerPicker } from "../customers/customer-picker.tsx";
import { CreatedWithSecret } from "../endpoints/created-with-secret.tsx";
import { furtherFields, OwnSecretField } from "../endpoints/endpoint-fields.tsx";
import { RequestFields } from "../endpoints/request-fields.tsx";
import { RefFields } from "../managers/ref-fields.tsx";
import { paths } from "../shell/paths.ts";
import { eventsTopic } from "../topics/topic-data.ts";
import { TopicPicker } from "../topics/topic-picker.tsx";
import { ChoiceCards } from "../ui/choice-cards.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { DescriptionField } from "../ui/name-fields.tsx";
import { useForm } from "../ui/use-form.ts";
import { DeliveryFields, DestinationField, FilterFields } from "./subscription-fields.tsx";
import { inputOf, type SubscriptionValues, valuesOf } from "./subscription-values.ts";

type Made = Outputs["subscriptions"]["put"];

const destinations = {
  webhook: { label: "A webhook", icon: Webhook, purpose: "Each copy is signed and posted to a URL, with retries." },
  queue: { label: "A queue", icon: Layers, purpose: "Each copy is put on a queue, for its readers and triggers." },
};

interface NewSubscriptionProps {
  start: Pick<SubscriptionValues, "manager" | "topic" | "customer">;
  onCancel: () => void;
}

export function NewSubscription({ start, onCancel }: NewSubscriptionProps): ReactNode {
  const router = useRouter();
  const [made, setMade] = useState<Made>();
  const show = ({ name, manager }: Made): void => router.replace(paths.subscription(name, { manager }));
  const put = useAction(useTRPC().subscriptions.put.mutationOptions(), {
    success: ({ secret }) => (secret ? "" : "Subscription created"),
    onSuccess: (saved) => (saved.secret ? setMade(saved) : show(saved)),
  });
  const form = useForm({ ...valuesOf(), ...start, secret: "" }, async (values) => {
    // The browser cannot require a choice in a picker, and the server would only call the empty name malformed.
    if (!values.topic) throw new Error("Choose a topic.");
    if (values.destination === "queue" && !values.queue) throw new Error("Choose the queue that its copies go to.");
    await put.submit({ ...inputOf(values, values.secret.trim() || undefined), ifNoneMatch: "*" });
  });
  if (made) return <CreatedWithSecret {...made} onDone={() => show(made)} />;
  const { manager, customer, destination } = form.values;
  return (
    <Form form={form} submitLabel="Create subscription" onCancel={onCancel}>
      <RefFields form={form} />
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Topic" name="topic" hint="It gets what is published from now on.">
          <TopicPicker
            manager={manager}
            adjust={(names) => (customer ? names.filter((name) => name !== eventsTopic) : [...names, eventsTopic])}
            {...form.bind("topic")}
          />
        </Field>
        <Field
          optional
          label="Customer"
          name="customer"
          hint={
            customer ? "It gets only what is for this customer, or for all." : "It can get every customer's messages."
          }
        >
          <CustomerPicker noneLabel="None: it is your own" {...form.bind("customer")} />
        </Field>
      </div>
      <ChoiceCards label="Where its copies go" choices={destinations} {...form.bind("destination")} />
      <DestinationField form={form} />
      <FilterFields form={form} />
      <DescriptionField {...form.bind("description")} />
      {destination === "webhook" && (
        <Disclosure
          summary="Authentication, retries and limits"
          fields={["maxDepth", ...furtherFields.map((field) => `webhook.${field}`)]}
        >
          <RequestFields form={form} prefix="webhook." />
          <DeliveryFields form={form} />
          <OwnSecretField prefix="webhook." {...form.bind("secret")} />
        </Disclosure>
      )}
    </Form>
  );
}
