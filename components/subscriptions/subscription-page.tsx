"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { changesTab } from "../changes/recent-changes.tsx";
import { BreakerHold } from "../endpoints/endpoint-health.tsx";
import { SigningSecret } from "../endpoints/signing-secret.tsx";
import { managerCrumbs } from "../managers/manager-crumbs.ts";
import { defaultManager, paths } from "../shell/paths.ts";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { Deliveries } from "./deliveries.tsx";
import { SubscriptionActions } from "./subscription-actions.tsx";
import { SubscriptionFacts } from "./subscription-facts.tsx";
import { SubscriptionSettings } from "./subscription-settings.tsx";
import type { Subscription } from "./subscription-values.ts";

function Details({ subscription }: { subscription: Subscription }): ReactNode {
  const tabs = [
    { value: "deliveries", label: "Deliveries", content: <Deliveries subscription={subscription} /> },
    { value: "settings", label: "Settings", content: <SubscriptionSettings subscription={subscription} /> },
    subscription.webhook && {
      value: "secret",
      label: "Secret",
      content: <SigningSecret kind="subscription" object={subscription} />,
    },
    changesTab("subscription", subscription),
  ];
  return (
    <>
      <BreakerHold kind="subscription" object={subscription} />
      <SubscriptionFacts subscription={subscription} />
      <Tabs label="Subscription" tabs={tabs.filter((tab) => tab !== null)} />
    </>
  );
}

export function SubscriptionPage({ name }: { name: string }): ReactNode {
  const [{ manager }] = useUrlState({ manager: defaultManager });
  const query = useQuery(useTRPC().subscriptions.get.queryOptions({ name, manager }, live));
  const { data } = query;
  return (
    <>
      <PageHeader
        title={name}
        subject={data && { kind: "subscription", name, manager }}
        breadcrumb={managerCrumbs("Subscriptions", paths.subscriptions, manager)}
        description={data?.description}
        actions={data && <SubscriptionActions subscription={data} />}
      />
      <QueryBoundary query={query}>
        {(subscription) => <Details key={`${name}@${manager}`} subscription={subscription} />}
      </QueryBoundary>
    </>
  );
}
