"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { type Inputs, useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { Callout } from "../ui/callout.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { useForm } from "../ui/use-form.ts";
import { signIn } from "./call-auth.ts";
import { EmailField, NewPasswordField } from "./credential-fields.tsx";
import { EntryPage, readOnce } from "./entry-page.tsx";
import { openTenant } from "./open-tenant.ts";
import { InstallationSignOn } from "./sign-on.tsx";

interface NewAccountProps {
  existing?: string[];
  /** The address that a mailed link has verified, which is then not asked for. */
  verified?: string;
  create: (account: Inputs["accounts"]["entry"]["signUp"]) => Promise<unknown>;
}

function NewAccount({ existing = [], verified, create }: NewAccountProps): ReactNode {
  const form = useForm({ email: verified ?? "", password: "", tenant: existing[0] ?? "" }, async (account) => {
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
      {verified ? <p className="wrap-anywhere text-muted">For {verified}.</p> : <EmailField {...form.bind("email")} />}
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

function AskForLink(): ReactNode {
  const request = useMutation(useTRPC().accounts.entry.requestSignUp.mutationOptions());
  const form = useForm({ email: "" }, (values) => request.mutateAsync(values));
  if (request.isSuccess)
    return <Callout tone="success">A mail is on its way to {request.variables.email}. Go on from its link.</Callout>;
  return (
    <Form form={form} submitLabel="Send link">
      <p className="text-muted">First you get a link, which verifies your address.</p>
      <EmailField {...form.bind("email")} />
    </Form>
  );
}

function SignUpByLink({ token }: { token: string }): ReactNode {
  const { entry } = useTRPC().accounts;
  const { mutateAsync } = useMutation(entry.signUp.mutationOptions());
  const query = useQuery(entry.readSignUp.queryOptions({ token }, readOnce));
  return (
    <QueryBoundary query={query}>
      {({ email }) => <NewAccount verified={email} create={(account) => mutateAsync({ ...account, token })} />}
    </QueryBoundary>
  );
}

export function SignUp(): ReactNode {
  const { entry } = useTRPC().accounts;
  const [{ token }] = useUrlState({ token: "" });
  const { mutateAsync } = useMutation(entry.signUp.mutationOptions());
  return (
    <EntryPage title="Create an account" query={useQuery(entry.options.queryOptions({}))}>
      {({ openSignUp, sendsMail, provider }) => {
        if (provider?.required) return <InstallationSignOn next="" />;
        if (!openSignUp) return <Callout>Sign-up is by invitation. Ask an admin of your team.</Callout>;
        if (token) return <SignUpByLink token={token} />;
        return sendsMail ? <AskForLink /> : <NewAccount create={mutateAsync} />;
      }}
    </EntryPage>
  );
}
