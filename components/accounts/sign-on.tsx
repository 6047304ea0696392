"use client";

import { useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { useForm } from "../ui/use-form.ts";
import { beginSignOn, type SignOn } from "./call-auth.ts";

/** Sends the browser to a provider, or says why it cannot. */
export function SignOnButton({ children, ...request }: SignOn & { children: ReactNode }): ReactNode {
  const form = useForm({}, () => beginSignOn(request));
  return (
    <>
      <Button
        icon={KeyRound}
        className="wrap-anywhere h-auto min-h-8 whitespace-normal py-1 max-sm:h-auto max-sm:min-h-9"
        pending={form.pending}
        onClick={form.submit}
      >
        {children}
      </Button>
      {form.problem && <Callout tone="danger">{form.problem.detail}</Callout>}
    </>
  );
}

/** Shows nothing if the installation has no provider. */
export function InstallationSignOn({ next }: { next: string }): ReactNode {
  const provider = useQuery(useTRPC().accounts.entry.options.queryOptions({})).data?.provider;
  return provider && <SignOnButton next={next}>Continue with {provider.name}</SignOnButton>;
}

/** Shows `otherwise` if the tenant has no provider. */
export function TenantSignOn({ otherwise, ...request }: SignOn & { otherwise?: ReactNode }): ReactNode {
  const { tenant = "" } = request;
  const query = useQuery(useTRPC().accounts.entry.hasProvider.queryOptions({ tenant }, { enabled: tenant !== "" }));
  if (query.isLoading) return null;
  return query.data ? <SignOnButton {...request}>Continue with {tenant}’s single sign-on</SignOnButton> : otherwise;
}

/** For somebody who came by no address of their tenant's. */
export function AskForTenant({ next }: { next: string }): ReactNode {
  const [asking, setAsking] = useState(false);
  const form = useForm({ tenant: "" }, ({ tenant }) => beginSignOn({ tenant: tenant.trim(), next }));
  if (!asking) {
    return (
      <Button icon={KeyRound} onClick={() => setAsking(true)}>
        Use your tenant’s single sign-on
      </Button>
    );
  }
  return (
    <Form form={form} submitLabel="Continue" onCancel={() => setAsking(false)}>
      <Field label="Tenant" name="tenant" hint="Your team's name in Signalbox, such as acme.">
        <Input required autoFocus autoCapitalize="none" {...form.bind("tenant")} />
      </Field>
    </Form>
  );
}
