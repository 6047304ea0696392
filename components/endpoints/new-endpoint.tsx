"use client";

import { type ReactNode, useState } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Disclosure } from "../ui/disclosure.tsx";
import { Form } from "../ui/form.tsx";
import { DescriptionField, NameField } from "../ui/name-fields.tsx";
import { useForm } from "../ui/use-form.ts";
import { CreatedWithSecret } from "./created-with-secret.tsx";
import { DeliveryFields, furtherFields, OwnSecretField, UrlField } from "./endpoint-fields.tsx";
import { inputOf, valuesOf } from "./endpoint-values.ts";
import { RequestFields } from "./request-fields.tsx";

interface NewEndpointProps {
  onCreated?: (name: string) => void;
  /** Called once the secret has been seen. */
  onDone: (name: string) => void;
  onCancel: () => void;
}

export function NewEndpoint({ onCreated, onDone, onCancel }: NewEndpointProps): ReactNode {
  const trpc = useTRPC();
  const [made, setMade] = useState<Outputs["endpoints"]["put"]>();
  const [secret, setSecret] = useState("");
  const put = useAction(trpc.endpoints.put.mutationOptions(), { onSuccess: ({ name }) => onCreated?.(name) });
  const form = useForm(valuesOf(), async (values) => {
    setMade(await put.submit({ ...inputOf(values), secret: secret.trim() || undefined, ifNoneMatch: "*" }));
  });
  if (made) return <CreatedWithSecret {...made} onDone={() => onDone(made.name)} />;
  return (
    <Form form={form} submitLabel="Create endpoint" onCancel={onCancel}>
      <NameField {...form.bind("name")} />
      <UrlField {...form.bind("url")} />
      <DescriptionField {...form.bind("description")} />
      <Disclosure summary="Authentication, retries and limits" fields={furtherFields}>
        <RequestFields form={form} />
        <DeliveryFields form={form} />
        <OwnSecretField value={secret} onChange={setSecret} />
      </Disclosure>
    </Form>
  );
}
