"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { Form } from "../ui/form.tsx";
import { useForm } from "../ui/use-form.ts";
import { signIn } from "./call-auth.ts";
import { NewPasswordField } from "./credential-fields.tsx";
import { EntryPage, readOnce } from "./entry-page.tsx";
import { openTenant } from "./open-tenant.ts";

type AcceptProps = Outputs["accounts"]["entry"]["readInvitation"] & { token: string };

function Accept({ token, tenant, email, role, hasAccount }: AcceptProps): ReactNode {
  const { entry } = useTRPC().accounts;
  const join = useMutation(entry.join.mutationOptions());
  const joinAsNew = useMutation(entry.joinAsNew.mutationOptions());
  const form = useForm({ password: "" }, async ({ password }) => {
    // Without a session, this leads to the sign-in page and back.
    if (hasAccount) await join.mutateAsync({ token });
    else {
      await joinAsNew.mutateAsync({ token, password });
      await signIn({ email, password });
    }
    openTenant(tenant);
  });
  return (
    <Form form={form} submitLabel="Accept invitation">
      <p className="wrap-anywhere">
        <strong>{email}</strong> is invited to join <strong>{tenant}</strong> as {role}.
        {!hasAccount && " Choose a password for your new account."}
      </p>
      {!hasAccount && <NewPasswordField {...form.bind("password")} />}
    </Form>
  );
}

export function Invitation(): ReactNode {
  const [{ token }] = useUrlState({ token: "" });
  const query = useQuery(useTRPC().accounts.entry.readInvitation.queryOptions({ token }, readOnce));
  return (
    <EntryPage title="Join a team" query={query}>
      {(invitation) => <Accept token={token} {...invitation} />}
    </EntryPage>
  );
}
