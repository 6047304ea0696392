"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { StandalonePage } from "../shell/standalone-page.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Form } from "../ui/form.tsx";
import { useForm } from "../ui/use-form.ts";
import { SignedIn } from "./signed-in.tsx";
import { TenantChoices } from "./tenant-choices.tsx";
import { useMe } from "./use-me.ts";

export function UnverifiedAddress({ email }: { email: string }): ReactNode {
  const request = useAction(useTRPC().accounts.requestVerification.mutationOptions(), {
    success: `Link mailed to ${email}`,
  });
  const mail = (
    <Button pending={request.pending} onClick={() => request.run({})}>
      Mail me a link
    </Button>
  );
  return (
    <Callout tone="warning" title="Your address is not verified" action={mail}>
      Open a link that is mailed to {email} to verify it.
    </Callout>
  );
}

/** Where the mailed link leads. Without a session, that is by way of the sign-in page. */
export function VerifyAddress(): ReactNode {
  const [{ token }] = useUrlState({ token: "" });
  const verify = useMutation(useTRPC().accounts.verifyAddress.mutationOptions());
  const form = useForm({}, () => verify.mutateAsync({ token }));
  return (
    <SignedIn query={useMe()}>
      {({ email, tenants }) => (
        <StandalonePage title="Verify your address" description={`You are signed in as ${email}.`}>
          {verify.isSuccess ? (
            <Callout tone="success">Your address is verified.</Callout>
          ) : (
            <Form form={form} submitLabel="Verify" />
          )}
          <TenantChoices tenants={verify.isSuccess ? tenants : []} />
        </StandalonePage>
      )}
    </SignedIn>
  );
}
