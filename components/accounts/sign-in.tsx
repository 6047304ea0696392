"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { tenantIn } from "../../common/dashboard-paths.ts";
import { ownUrl } from "../../common/own-url.ts";
import type { Failure } from "../../server/identity/single-sign-on/auth-plugin.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { paths } from "../shell/paths.ts";
import { StandalonePage } from "../shell/standalone-page.tsx";
import { Callout } from "../ui/callout.tsx";
import { cn } from "../ui/cn.ts";
import { Form } from "../ui/form.tsx";
import { useForm } from "../ui/use-form.ts";
import { AuthRefusal, beginSignOn, callAuth, signIn } from "./call-auth.ts";
import { CodeField, EmailField, PasswordField } from "./credential-fields.tsx";
import { AskForTenant, InstallationSignOn, TenantSignOn } from "./sign-on.tsx";

interface SecondFactorProps {
  onDone: () => Promise<void>;
  /** Back to the password, with the cause if no code can finish this sign-in. */
  onBack: (cause?: string) => void;
}

function SecondFactor({ onDone, onBack }: SecondFactorProps): ReactNode {
  const form = useForm({ code: "" }, async (values) => {
    const code = values.code.replaceAll(" ", "");
    try {
      await callAuth(/^\d+$/.test(code) ? "two-factor/verify-totp" : "two-factor/verify-backup-code", { code });
      await onDone();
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

/** Why the browser's last single sign-on failed, if that is what brought it here. */
function useFailure(failed: boolean): Failure | undefined {
  const queryFn = (): Promise<{ failure: Failure | null }> => callAuth("sso/failure");
  return (
    useQuery({ queryKey: ["sso/failure"], queryFn, enabled: failed, staleTime: "static" }).data?.failure ?? undefined
  );
}

/** Anybody can write `next`, and it may hold an escape that cannot be decoded. */
function tenantOf(next: string): string | undefined {
  try {
    return tenantIn(next.replace(/[?#].*/, ""));
  } catch {
    return undefined;
  }
}

export function SignIn(): ReactNode {
  const [{ next, ended, tenant, failed }] = useUrlState({ next: "", ended: "", tenant: "", failed: "" });
  const failure = useFailure(failed !== "");
  const [needsCode, setNeedsCode] = useState(false);
  const [setback, setSetback] = useState<string>();
  const options = useQuery(useTRPC().accounts.entry.options.queryOptions({})).data;
  const required = options?.provider?.required;
  // The password was asked for in order to connect a provider, so the browser goes there once more.
  const goOn = async (): Promise<void> =>
    failure?.needsPassword
      ? beginSignOn({ tenant: tenant || undefined, next, keepAccount: true })
      : location.assign(ownUrl(next, location.origin));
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
      {failure && (
        <Callout
          tone={failure.needsPassword ? "warning" : "danger"}
          title={failure.needsPassword ? "One more step" : "Single sign-on failed"}
        >
          {failure.detail}
        </Callout>
      )}
      {(!required || failure?.needsPassword) && (
        <Form form={form} submitLabel="Sign in" actions={forgotten}>
          <EmailField {...form.bind("email")} />
          <PasswordField {...form.bind("password")} />
        </Form>
      )}
      <div className={cn("flex flex-col gap-3 empty:hidden", !required && "mt-1 border-t pt-4")}>
        <InstallationSignOn next={next} />
        {options?.tenantsHaveProviders && !required && (
          <TenantSignOn tenant={tenant || tenantOf(next)} next={next} otherwise={<AskForTenant next={next} />} />
        )}
      </div>
      {failure && next && (
        <button
          type="button"
          className="link self-start"
          onClick={() => location.assign(ownUrl(next, location.origin))}
        >
          Go back
        </button>
      )}
      {options?.setUp === false && (
        <Callout title="No operator yet">
          To make the first account, open the link that Signalbox printed when it started.
        </Callout>
      )}
      {options?.openSignUp && !required && (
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
