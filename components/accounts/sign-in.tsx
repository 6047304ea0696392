"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { paths } from "../shell/paths.ts";
import { StandalonePage } from "../shell/standalone-page.tsx";
import { Callout } from "../ui/callout.tsx";
import { Form } from "../ui/form.tsx";
import { useForm } from "../ui/use-form.ts";
import { AuthRefusal, callAuth, signIn } from "./call-auth.ts";
import { CodeField, EmailField, PasswordField } from "./credential-fields.tsx";
import { ownUrl } from "./own-url.ts";

interface SecondFactorProps {
  onDone: () => void;
  /** Back to the password, with the cause if no code can finish this sign-in. */
  onBack: (cause?: string) => void;
}

function SecondFactor({ onDone, onBack }: SecondFactorProps): ReactNode {
  const form = useForm({ code: "" }, async (values) => {
    const code = values.code.replaceAll(" ", "");
    try {
      await callAuth(/^\d+$/.test(code) ? "two-factor/verify-totp" : "two-factor/verify-backup-code", { code });
      onDone();
    } catch (error) {
      if (!(error instanceof AuthRefusal && error.field === "password")) throw error;
      onBack(error.message);
    }
  });
  return (
    <StandalonePage title="Two-factor authentication">
      <Form form={form} submitLabel="Verify" onCancel={() => onBack()}>
        <CodeField hint="From your authenticator app, or one of your backup codes." {...form.bind("code")} />
      </Form>
    </StandalonePage>
  );
}

export function SignIn(): ReactNode {
  const [{ next, ended }] = useUrlState({ next: "", ended: "" });
  const [needsCode, setNeedsCode] = useState(false);
  const [setback, setSetback] = useState<string>();
  const options = useQuery(useTRPC().accounts.entry.options.queryOptions({})).data;
  const goOn = (): void => location.assign(ownUrl(next, location.origin));
  const form = useForm({ email: "", password: "" }, async (values) => {
    setSetback(undefined);
    return (await signIn(values)) ? setNeedsCode(true) : goOn();
  });
  const backToPassword = (cause?: string): void => {
    form.set({ password: "" });
    setSetback(cause);
    setNeedsCode(false);
  };
  if (needsCode) return <SecondFactor onDone={goOn} onBack={backToPassword} />;
  const forgotten = (
    <Link className="link" href={paths.forgotPassword}>
      Forgot your password?
    </Link>
  );
  return (
    <StandalonePage title="Sign in">
      {ended && <Callout tone="warning">Your session has ended. Sign in to go on where you were.</Callout>}
      {setback && <Callout tone="danger">{setback}</Callout>}
      <Form form={form} submitLabel="Sign in" actions={forgotten}>
        <EmailField {...form.bind("email")} />
        <PasswordField {...form.bind("password")} />
      </Form>
      {options?.setUp === false && (
        <Callout title="No operator yet">
          To make the first account, open the link that Signalbox printed when it started.
        </Callout>
      )}
      {options?.openSignUp && (
        <p className="border-t pt-3 text-muted">
          New here?{" "}
          <Link className="link" href={paths.signUp}>
            Create an account
          </Link>
        </p>
      )}
    </StandalonePage>
  );
}
