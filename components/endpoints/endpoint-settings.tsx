"use client";

import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { Card } from "../ui/card.tsx";
import { Form } from "../ui/form.tsx";
import { DescriptionField } from "../ui/name-fields.tsx";
import { DeliveryFields, UrlField } from "./endpoint-fields.tsx";
import {
  credentialGroups,
  type Endpoint,
  inputOf,
  secretFields,
  valuesOf,
  webhookSettingOf,
} from "./endpoint-values.ts";
import { RequestFields } from "./request-fields.tsx";

export function EndpointSettings({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const put = useAction(useTRPC().endpoints.put.mutationOptions(), { success: "Settings saved" });
  const form = useObjectForm({
    kind: "endpoint",
    object: endpoint,
    valuesOf,
    groups: credentialGroups,
    secrets: secretFields,
    settingOf: webhookSettingOf,
    save: (values, condition) => put.submit({ ...inputOf(values), ...condition }),
  });
  return (
    <Form form={form} submitLabel="Save settings" className="max-w-6xl">
      <div className="grid items-start gap-4 xl:grid-cols-2">
        <Card title="Request">
          <UrlField {...form.bind("url")} />
          <DescriptionField {...form.bind("description")} />
          <RequestFields form={form} stored={endpoint} />
        </Card>
        <Card title="Delivery" description="Waiting at a limit costs no attempt.">
          <DeliveryFields form={form} />
        </Card>
      </div>
    </Form>
  );
}
