"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { type Inputs, useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { Callout } from "../ui/callout.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { useForm } from "../ui/use-form.ts";
import { signIn } from "./call-auth.ts";
import { EmailField, NewPasswordField } from "./credential-fields.tsx";
import { EntryPage, readOnce } from "./entry-page.tsx";
import { openTenant } from "./open-tenant.ts";

interface NewAccountProps {
  existing?: string[];
  create: (account: Inputs["accounts"]["entry"]["signUp"]) => Promise<unknown>;
}

function NewAccount({ existing = [], create }: NewAccountProps): ReactNode {
  const form = useForm({ email: "", password: "", tenant: existing[0] ?? "" }, async (account) => {
    await create(account);
    await signIn(account);
    openTenant(account.tenant);
  });
  const hint =
    existing.length > 0
      ? `A new name, or one that exists (${existing.join(", ")}). You become its owner.`
      : "A name for your team, such as acme. It holds your queues.";
  return (
    <Form form={form} submitLabel="Create account">
      <EmailField {...form.bind("email")} />
      <NewPasswordField {...form.bind("password")} />
      <Field label="Tenant" name="tenant" hint={hint}>
        <Input required {...form.bind("tenant")} />
      </Field>
    </Form>
  );
}

export function SetUp(): ReactNode {
  const { entry } = useTRPC().accounts;
  const [{ token }] = useUrlState({ token: "" });
  const { mutateAsync } = useMutation(entry.setUp.mutationOptions());
  return (
    <EntryPage title="Set up Signalbox" query={useQuery(entry.readSetup.queryOptions({ token }, readOnce))}>
      {({ tenants }) => (
        <>
          <p className="text-muted">This first account is the operator's, and manages every tenant.</p>
          <NewAccount existing={tenants} create={(account) => mutateAsync({ ...account, token })} />
        </>
      )}
    </EntryPage>
  );
}

export function SignUp(): ReactNode {
  const { entry } = useTRPC().accounts;
  const { mutateAsync } = useMutation(entry.signUp.mutationOptions());
  return (
    <EntryPage title="Create an account" query={useQuery(entry.options.queryOptions({}))}>
      {({ openSignUp }) =>
        openSignUp ? (
          <NewAccount create={mutateAsync} />
        ) : (
          <Callout>Sign-up is by invitation. Ask an admin of your team.</Callout>
        )
      }
    </EntryPage>
  );
}
