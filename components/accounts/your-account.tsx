"use client";

import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { paths } from "../shell/paths.ts";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Card, Section } from "../ui/card.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Form } from "../ui/form.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { useForm } from "../ui/use-form.ts";
import { callAuth } from "./call-auth.ts";
import { NewPasswordField, PasswordField } from "./credential-fields.tsx";
import { NewTenant } from "./new-tenant.tsx";
import { openTenant } from "./open-tenant.ts";
import { TwoFactor } from "./two-factor.tsx";
import { type Me, useMe } from "./use-me.ts";
import { UnverifiedAddress } from "./verify-address.tsx";

function ChangePassword(): ReactNode {
  const form = useForm({ currentPassword: "", newPassword: "" }, async (values): Promise<void> => {
    await callAuth("change-password", values);
    toast.success("Password changed");
    form.reset();
  });
  return (
    <Card title="Password" description="Changing it signs you out everywhere else.">
      <Form form={form} submitLabel="Change password">
        <PasswordField label="Current password" {...form.bind("currentPassword")} />
        <NewPasswordField label="New password" {...form.bind("newPassword")} />
      </Form>
    </Card>
  );
}

function YourTenants({ tenants, mayCreateTenants }: Me): ReactNode {
  const [leaving, setLeaving] = useState("");
  const leave = useAction(useTRPC().accounts.members.leave.mutationOptions(), { success: "You have left" });
  const columns: Column<Me["tenants"][number]>[] = [
    { header: "Tenant", cell: ({ name }) => name },
    { header: "Role", cell: ({ role }) => role },
    {
      header: "Actions",
      unlabelled: true,
      align: "right",
      cell: ({ name }) => (
        <span className="inline-flex gap-1">
          <Button size="sm" variant="ghost" aria-label={`Open ${name}`} onClick={() => openTenant(name)}>
            Open
          </Button>
          <Button size="sm" variant="ghost" aria-label={`Leave ${name}`} onClick={() => setLeaving(name)}>
            Leave
          </Button>
        </span>
      ),
    },
  ];
  const empty = <Callout>You are not a member of any tenant. Ask an admin of your team for an invitation.</Callout>;
  return (
    <Section title="Your tenants" actions={mayCreateTenants && <NewTenant />}>
      <DataTable label="Memberships" columns={columns} rows={tenants} rowKey={({ name }) => name} empty={empty} />
      <ConfirmDialog
        open={leaving !== ""}
        onOpenChange={() => setLeaving("")}
        title={`Leave ${leaving}?`}
        description="The API tokens that you made there are revoked, and your open invitations withdrawn. If a program needs one of those tokens, have an admin remove you and keep it. You will need a new invitation to come back."
        verb="Leave"
        onConfirm={() => leave.submit({ name: leaving })}
      />
    </Section>
  );
}

function WaysIn({ onlyTenant, hasPassword, twoFactorEnabled }: Me): ReactNode {
  if (onlyTenant !== null) {
    const signIn = <ButtonLink href={paths.signIn(paths.account)}>Sign in to your own account</ButtonLink>;
    return (
      <Callout title={`You signed in through the provider of ${onlyTenant}`} action={signIn}>
        That opens this tenant only. A password, two-factor and other tenants belong to an account of your own, if you
        have one.
      </Callout>
    );
  }
  if (!hasPassword)
    return <Callout>You use single sign-on. Your password and second factor are the provider’s.</Callout>;
  return (
    <div className="grid items-start gap-4 md:grid-cols-2">
      <ChangePassword />
      <TwoFactor enabled={twoFactorEnabled} />
    </div>
  );
}

export function YourAccount(): ReactNode {
  const query = useMe();
  return (
    <>
      <PageHeader title="Your account" description={query.data?.email} />
      <QueryBoundary query={query}>
        {(me) => (
          <>
            {me.mayVerifyAddress && <UnverifiedAddress email={me.email} />}
            <YourTenants {...me} />
            <WaysIn {...me} />
          </>
        )}
      </QueryBoundary>
    </>
  );
}
