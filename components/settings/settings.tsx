"use client";

import { useQuery } from "@tanstack/react-query";
import { UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { paths } from "../shell/paths.ts";
import { ButtonLink } from "../ui/button.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { AccessKeys } from "./access-keys.tsx";
import { AuditLog } from "./audit-log.tsx";
import { DeleteOwnTenant } from "./delete-tenant.tsx";
import { Members } from "./members.tsx";
import { PortalSettings } from "./portal-settings.tsx";
import { SingleSignOn } from "./single-sign-on.tsx";
import { Tokens } from "./tokens.tsx";
import { Usage } from "./usage.tsx";

export function Settings(): ReactNode {
  const query = useQuery(useTRPC().accounts.whoami.queryOptions({}));
  return (
    <>
      <PageHeader
        title="Settings"
        description={query.data && `Your role in ${query.data.tenant} is ${query.data.role}.`}
        actions={
          <ButtonLink href={paths.account} icon={UserRound}>
            Your account
          </ButtonLink>
        }
      />
      <QueryBoundary query={query}>
        {({ tenant, permissions }) => {
          const tabs = [
            {
              needs: "delegate",
              value: "tokens",
              label: "API tokens",
              content: (
                <div className="space-y-8">
                  <Tokens />
                  <AccessKeys />
                </div>
              ),
            },
            {
              needs: "admin",
              value: "members",
              label: "Members",
              content: <Members isOwner={permissions.includes("own")} />,
            },
            { needs: "own", value: "sso", label: "Single sign-on", content: <SingleSignOn tenant={tenant} /> },
            { needs: "manage", value: "portal", label: "Portal", content: <PortalSettings /> },
            { needs: "peek", value: "usage", label: "Usage", content: <Usage /> },
            { needs: "admin", value: "audit", label: "Audit log", content: <AuditLog /> },
            { needs: "own", value: "tenant", label: "Tenant", content: <DeleteOwnTenant name={tenant} /> },
          ] as const;
          return <Tabs label="Settings" tabs={tabs.filter(({ needs }) => permissions.includes(needs))} />;
        }}
      </QueryBoundary>
    </>
  );
}
