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
import { callAuth, signIn } from "./call-auth.ts";
import { CodeField, EmailField, PasswordField } from "./credential-fields.tsx";
import { ownUrl } from "./own-url.ts";

function SecondFactor({ onDone, onCancel }: { onDone: () => void; onCancel: () => void }): ReactNode {
  const form = useForm({ code: "" }, async (values) => {
    const code = values.code.replaceAll(" ", "");
    await callAuth(/^\d+$/.test(code) ? "two-factor/verify-totp" : "two-factor/verify-backup-code", { code });
    onDone();
  });
  return (
    <StandalonePage title="Two-factor authentication">
      <Form form={form} submitLabel="Verify" onCancel={onCancel}>
        <CodeField hint="From your authenticator app, or one of your backup codes." {...form.bind("code")} />
      </Form>
    </StandalonePage>
  );
}

export function SignIn(): ReactNode {
  const [{ next }] = useUrlState({ next: "" });
  const [needsCode, setNeedsCode] = useState(false);
  const options = useQuery(useTRPC().accounts.entry.options.queryOptions({})).data;
  const goOn = (): void => location.assign(ownUrl(next, location.origin));
  const form = useForm({ email: "", password: "" }, async (values) =>
    (await signIn(values)) ? setNeedsCode(true) : goOn(),
  );
  if (needsCode) return <SecondFactor onDone={goOn} onCancel={() => setNeedsCode(false)} />;
  const forgotten = (
    <Link className="link" href={paths.forgotPassword}>
      Forgot your password?
    </Link>
  );
  return (
    <StandalonePage title="Sign in">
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
