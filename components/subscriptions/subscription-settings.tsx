"use client";

import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { batchSettings } from "../endpoints/batch-values.ts";
import { credentialGroups, secretFields, webhookSettingOf, webhookValuesOf } from "../endpoints/endpoint-values.ts";
import { RequestFields } from "../endpoints/request-fields.tsx";
import { Card } from "../ui/card.tsx";
import { Form } from "../ui/form.tsx";
import { DescriptionField } from "../ui/name-fields.tsx";
import { DeliveryFields, DestinationField, FilterFields } from "./subscription-fields.tsx";
import { inputOf, type Subscription, valuesOf } from "./subscription-values.ts";

export function SubscriptionSettings({ subscription }: { subscription: Subscription }): ReactNode {
  const put = useAction(useTRPC().subscriptions.put.mutationOptions(), { success: "Settings saved" });
  const form = useObjectForm({
    kind: "subscription",
    object: subscription,
    valuesOf,
    groups: credentialGroups,
    secrets: secretFields,
    settingOf: (field) =>
      field in webhookValuesOf({}) || field in batchSettings
        ? `webhook.${batchSettings[field] ?? webhookSettingOf(field)}`
        : field,
    save: (values, condition) => put.submit({ ...inputOf(values), ...condition }),
  });
  const { webhook, certificates } = subscription;
  return (
    <Form form={form} submitLabel="Save settings" className="max-w-6xl">
      <Card title="What it wants" description="Its topic and its customer cannot be changed.">
        <DescriptionField {...form.bind("description")} />
        <FilterFields form={form} />
      </Card>
      <div className="grid items-start gap-4 xl:grid-cols-2">
        <Card title={webhook ? "Request" : "Where its copies go"}>
          <DestinationField form={form} />
          {webhook && <RequestFields form={form} prefix="webhook." stored={{ ...webhook, certificates }} />}
        </Card>
        {webhook && (
          <Card title="Delivery" description="Waiting at a limit costs no attempt.">
            <DeliveryFields form={form} />
          </Card>
        )}
      </div>
    </Form>
  );
}
