"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { inTenant, withQuery } from "../../common/dashboard-paths.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { Form } from "../ui/form.tsx";
import { useForm } from "../ui/use-form.ts";
import { signIn } from "./call-auth.ts";
import { NewPasswordField } from "./credential-fields.tsx";
import { EntryPage, readOnce } from "./entry-page.tsx";
import { openTenant } from "./open-tenant.ts";
import { InstallationSignOn, TenantSignOn } from "./sign-on.tsx";

type AcceptProps = Outputs["accounts"]["entry"]["readInvitation"] & { token: string };

function Invited({
  email,
  tenant,
  role,
  children,
}: Omit<AcceptProps, "token" | "hasAccount"> & { children?: ReactNode }): ReactNode {
  return (
    <p className="wrap-anywhere">
      <strong>{email}</strong> is invited to join <strong>{tenant}</strong> as {role}.{children}
    </p>
  );
}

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
      <Invited {...{ email, tenant, role }}>{!hasAccount && " Choose a password for your new account."}</Invited>
      {!hasAccount && <NewPasswordField {...form.bind("password")} />}
    </Form>
  );
}

/** The installation's provider makes the account and leads back here. The tenant's uses the invitation up by itself. */
function WaysToJoin(invitation: AcceptProps): ReactNode {
  const { token, tenant, hasAccount } = invitation;
  const required = useQuery(useTRPC().accounts.entry.options.queryOptions({})).data?.provider?.required;
  if (hasAccount) return <Accept {...invitation} />;
  return (
    <>
      {required ? <Invited {...invitation} /> : <Accept {...invitation} />}
      <InstallationSignOn next={withQuery("/invitation", { token })} />
      {!required && <TenantSignOn tenant={tenant} next={inTenant(tenant)} />}
    </>
  );
}

export function Invitation(): ReactNode {
  const [{ token }] = useUrlState({ token: "" });
  const query = useQuery(useTRPC().accounts.entry.readInvitation.queryOptions({ token }, readOnce));
  return (
    <EntryPage title="Join a team" query={query}>
      {(invitation) => <WaysToJoin token={token} {...invitation} />}
    </EntryPage>
  );
}
