"use client";

import { type ReactNode, useState } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { Callout } from "../ui/callout.tsx";
import { Checkbox } from "../ui/checkbox.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { Select } from "../ui/select.tsx";
import { useForm } from "../ui/use-form.ts";
import { meanings } from "./invite-member.tsx";

export type StoredProvider = NonNullable<Outputs["accounts"]["singleSignOn"]["get"]["provider"]>;

const DEFAULT_ROLES = [
  { value: "", label: "None: only people who are invited" },
  "viewer",
  "developer",
  "admin",
] as const;

interface ProviderFormProps {
  provider: StoredProvider | null;
  redirectUri: string;
  onClose: () => void;
}

export function ProviderForm({ provider, redirectUri, onClose }: ProviderFormProps): ReactNode {
  // As it was when the form opened, so that saving cannot undo what somebody else has changed since.
  const [seen, setSeen] = useState(provider);
  const save = useAction(useTRPC().accounts.singleSignOn.save.mutationOptions(), { success: "Provider saved" });
  const initial = {
    issuer: seen?.issuer ?? "",
    clientId: seen?.clientId ?? "",
    clientSecret: "",
    defaultRole: seen?.defaultRole ?? ("" as const),
    domains: seen?.domains.join(", ") ?? "",
    trustEmail: seen?.trustEmail ?? false,
  };
  const form = useForm(initial, async ({ clientSecret, defaultRole, domains, ...values }) => {
    await save.submit({
      ...values,
      version: seen?.version,
      clientSecret: clientSecret || undefined,
      defaultRole: defaultRole || null,
      domains: defaultRole ? domains.split(/[\s,;@]+/).filter(Boolean) : [],
    });
    onClose();
  });
  // Once the person has been told of somebody else's change, the form shows it under their own edits.
  if (form.problem?.code === "precondition_failed" && seen?.version !== provider?.version) setSeen(provider);
  const { issuer, clientId, defaultRole } = form.values;
  const isNewClient = issuer.trim() !== seen?.issuer || clientId.trim() !== seen.clientId;
  return (
    <Form form={form} submitLabel="Save" onCancel={onClose}>
      <div className="space-y-1.5">
        <p>At your provider, register a web application with this redirect URI:</p>
        <CodeBlock label="redirect URI" code={redirectUri} />
      </div>
      <Field label="Issuer" name="issuer">
        <Input required mono placeholder="https://login.example.com" {...form.bind("issuer")} />
      </Field>
      <Field label="Client ID" name="clientId">
        <Input required mono autoComplete="off" {...form.bind("clientId")} />
      </Field>
      <Field
        label="Client secret"
        name="clientSecret"
        hint={isNewClient ? "It is never shown again." : "Leave it empty to keep the stored one."}
      >
        <Input required={isNewClient} type="password" autoComplete="new-password" {...form.bind("clientSecret")} />
      </Field>
      {seen && isNewClient && (
        <Callout tone="warning">
          With another issuer or client ID, the sessions that this provider opened end, and members connect anew.
        </Callout>
      )}
      <Field label="Default role" name="defaultRole" hint={defaultRole && meanings[defaultRole]}>
        <Select options={DEFAULT_ROLES} {...form.bind("defaultRole")} />
      </Field>
      {defaultRole && (
        <Field label="Domains" name="domains" hint="Addresses in these join without an invitation.">
          <Input required mono placeholder="example.com, example.org" {...form.bind("domains")} />
        </Field>
      )}
      <Field
        inline
        label="Trust addresses that it does not mark as verified"
        name="trustEmail"
        hint="For a provider that sends no email_verified, such as Microsoft Entra. Only if people cannot choose their own address there."
      >
        <Checkbox {...form.bind("trustEmail")} />
      </Field>
    </Form>
  );
}
