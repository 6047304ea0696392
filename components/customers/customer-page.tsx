"use client";

import { useQuery } from "@tanstack/react-query";
import { Mails } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { changesTab } from "../changes/recent-changes.tsx";
import { paths, withQuery } from "../shell/paths.ts";
import { Subscriptions } from "../subscriptions/subscription-list.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { DeleteMenu } from "../ui/delete-menu.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { type Customer, CustomerForm } from "./customer-form.tsx";
import { PortalLinks } from "./portal-links.tsx";

function Actions({ customer: { name, etag } }: { customer: Customer }): ReactNode {
  const router = useRouter();
  const remove = useAction(useTRPC().customers.delete.mutationOptions(), {
    success: "Customer deleted",
    onSuccess: () => router.push(paths.customers),
  });
  return (
    <>
      <ButtonLink icon={Mails} href={withQuery(paths.messages, { customer: name })}>
        Its messages
      </ButtonLink>
      <DeleteMenu
        noun="customer"
        name={name}
        consequence="Its portal links stop working, and publishing to it is refused. Its messages and dead letters are not erased."
        onDelete={(confirmed) => remove.submit({ name, ifMatch: etag, ...confirmed })}
      />
    </>
  );
}

function Details({ customer }: { customer: Customer }): ReactNode {
  const { name, subscriptions } = customer;
  const settings = (
    <Card title="Customer" className="max-w-xl">
      <CustomerForm customer={customer} />
    </Card>
  );
  return (
    <Tabs
      label="Customer"
      tabs={[
        {
          value: "subscriptions",
          label: "Subscriptions",
          count: subscriptions,
          content: <Subscriptions of={{ customer: name }} />,
        },
        { value: "portal", label: "Portal links", content: <PortalLinks customer={name} /> },
        { value: "settings", label: "Settings", content: settings },
        changesTab("customer", customer),
      ]}
    />
  );
}

export function CustomerPage({ name }: { name: string }): ReactNode {
  const query = useQuery(useTRPC().customers.get.queryOptions({ name }, live));
  const { data } = query;
  return (
    <>
      <PageHeader
        title={name}
        subject={data && { kind: "customer", name }}
        breadcrumb={[{ label: "Customers", href: paths.customers }]}
        description={[data?.displayName, data?.description].filter(Boolean).join(" · ")}
        actions={data && <Actions customer={data} />}
      />
      <QueryBoundary query={query}>{(customer) => <Details key={name} customer={customer} />}</QueryBoundary>
    </>
  );
}
