"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { SignOnButton } from "../accounts/sign-on.tsx";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { paths, withQuery } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { pluralise } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { ProviderForm, type StoredProvider } from "./provider-form.tsx";

type View = Outputs["accounts"]["singleSignOn"]["get"];
type WithProvider = View & { provider: StoredProvider };

function Requirement({ tenant, provider, members, passed }: WithProvider & { tenant: string }): ReactNode {
  const api = useTRPC().accounts.singleSignOn;
  const [confirming, setConfirming] = useState(false);
  const turnOn = useAction(api.require.mutationOptions(), { success: "Single sign-on is required" });
  const turnOff = useAction(api.stopRequiring.mutationOptions(), { success: "Single sign-on is no longer required" });
  const { version, required } = provider;
  const tried = passed && provider.lastSignInAt !== null;
  return (
    <Card
      title="Require it"
      description="A password alone then opens nothing in this tenant. API tokens and access keys go on working."
      actions={<StateBadge tone={required ? "accent" : "neutral"}>{required ? "Required" : "Not required"}</StateBadge>}
    >
      {!tried && !required && <p>Sign in through the provider first, so that requiring it cannot lock you out.</p>}
      <div className="flex flex-wrap gap-2">
        <SignOnButton tenant={tenant} next={withQuery(paths.settings, { tab: "sso" })} keepAccount>
          Try signing in
        </SignOnButton>
        {required ? (
          <Button pending={turnOff.pending} onClick={() => turnOff.run({ version })}>
            Stop requiring it
          </Button>
        ) : (
          <Button variant="primary" disabled={!tried} onClick={() => setConfirming(true)}>
            Require single sign-on
          </Button>
        )}
      </div>
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title="Require single sign-on?"
        description="It applies at once, also to members who are signed in. If the provider stops working, only the operator can let you in again."
        verb="Require it"
        onConfirm={() => turnOn.submit({ version })}
      >
        {members.unconnected > 0 && (
          <p>
            Not yet through the provider: {pluralise(members.unconnected, "member")}. It must know each by the address
            that they have here.
          </p>
        )}
      </ConfirmDialog>
    </Card>
  );
}

function RemoveProvider({ provider: { version }, members }: WithProvider): ReactNode {
  const [confirming, setConfirming] = useState(false);
  const remove = useAction(useTRPC().accounts.singleSignOn.remove.mutationOptions(), { success: "Provider removed" });
  return (
    <>
      <Button onClick={() => setConfirming(true)}>Remove</Button>
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title="Remove the provider?"
        description="The sessions that it opened end at once. Members and their tokens stay."
        verb="Remove provider"
        onConfirm={() => remove.submit({ version })}
      >
        {members.withoutAccount > 0 && (
          <p>
            This leaves {pluralise(members.withoutAccount, "member")} with no way in, until you set up a provider again,
            or remove and invite them.
          </p>
        )}
      </ConfirmDialog>
    </>
  );
}

function Summary({ provider, redirectUri }: WithProvider): ReactNode {
  const { defaultRole, domains, lastSignInAt } = provider;
  const items = {
    Issuer: provider.issuer,
    "Client ID": provider.clientId,
    "Redirect URI": <CodeBlock label="redirect URI" code={redirectUri} />,
    "Who may join": defaultRole
      ? `People who are invited, and as ${defaultRole} anybody at ${domains.join(", ")}`
      : "Only people who are invited",
    Addresses: provider.trustEmail
      ? "Trusted unless it says that they are not verified"
      : "It must say that they are verified",
    "Last sign-in": lastSignInAt ? <RelativeTime at={lastSignInAt} /> : "None with this client and secret",
  };
  return <DescriptionList items={items} />;
}

function Overview({ tenant, view }: { tenant: string; view: View }): ReactNode {
  const [editing, setEditing] = useState(false);
  const { provider } = view;
  const actions = provider ? (
    <>
      <Button onClick={() => setEditing(true)}>Edit</Button>
      <RemoveProvider {...view} provider={provider} />
    </>
  ) : (
    <Button variant="primary" onClick={() => setEditing(true)}>
      Set up a provider
    </Button>
  );
  return (
    <div className="flex max-w-3xl flex-col gap-4">
      <Card title="Provider" description="It opens this tenant, and no other." actions={actions}>
        {provider ? (
          <Summary {...view} provider={provider} />
        ) : (
          <p>
            Let members sign in through your company’s OpenID Connect provider, such as Okta, Microsoft Entra, Google or
            Keycloak.
          </p>
        )}
      </Card>
      {provider && <Requirement {...view} provider={provider} tenant={tenant} />}
      <Dialog title={provider ? "Edit the provider" : "Set up a provider"} open={editing} onOpenChange={setEditing}>
        <ProviderForm provider={provider} redirectUri={view.redirectUri} onClose={() => setEditing(false)} />
      </Dialog>
    </div>
  );
}

export function SingleSignOn({ tenant }: { tenant: string }): ReactNode {
  const query = useQuery(useTRPC().accounts.singleSignOn.get.queryOptions({}));
  return <QueryBoundary query={query}>{(view) => <Overview tenant={tenant} view={view} />}</QueryBoundary>;
}
