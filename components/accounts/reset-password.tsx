"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { Callout } from "../ui/callout.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Form } from "../ui/form.tsx";
import { useForm } from "../ui/use-form.ts";
import { EmailField, NewPasswordField } from "./credential-fields.tsx";
import { EntryPage, readOnce } from "./entry-page.tsx";

export function ForgotPassword(): ReactNode {
  const { entry } = useTRPC().accounts;
  const request = useMutation(entry.requestReset.mutationOptions());
  const form = useForm({ email: "" }, (values) => request.mutateAsync(values));
  const byMail = request.isSuccess ? (
    <Callout tone="success">
      If {request.variables.email} has an account, a link is on its way. It works for an hour.
    </Callout>
  ) : (
    <Form form={form} submitLabel="Send link">
      <EmailField {...form.bind("email")} />
    </Form>
  );
  const byOperator = (
    <>
      <p>This installation sends no mail. Its operator can make you a link:</p>
      <CodeBlock code="signalbox admin reset-password EMAIL" />
    </>
  );
  return (
    <EntryPage title="Reset your password" query={useQuery(entry.options.queryOptions({}))}>
      {({ sendsMail }) => (sendsMail ? byMail : byOperator)}
    </EntryPage>
  );
}

export function ResetPassword(): ReactNode {
  const { entry } = useTRPC().accounts;
  const [{ token }] = useUrlState({ token: "" });
  const reset = useMutation(entry.reset.mutationOptions());
  const form = useForm({ password: "" }, ({ password }) => reset.mutateAsync({ token, password }));
  return (
    <EntryPage title="Choose a new password" query={useQuery(entry.readReset.queryOptions({ token }, readOnce))}>
      {({ email }) =>
        reset.isSuccess ? (
          <Callout tone="success">Your password is changed. Sign in with the new one.</Callout>
        ) : (
          <Form form={form} submitLabel="Change password">
            <p className="wrap-anywhere text-muted">This signs {email} out everywhere.</p>
            <NewPasswordField label="New password" {...form.bind("password")} />
          </Form>
        )
      }
    </EntryPage>
  );
}
