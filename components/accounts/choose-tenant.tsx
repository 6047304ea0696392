"use client";

import type { ReactNode } from "react";
import { lacksTenant } from "../../common/dashboard-paths.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { StandalonePage } from "../shell/standalone-page.tsx";
import { Callout } from "../ui/callout.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { noticeOfEnd } from "./standing.ts";
import { TenantChoices } from "./tenant-choices.tsx";
import { useMe } from "./use-me.ts";

/** Where an address without a tenant leads somebody who has several, or none. */
export function ChooseTenant(): ReactNode {
  const [{ page: asked }] = useUrlState({ page: "" });
  const page = lacksTenant(asked) ? asked : undefined;
  return (
    <StandalonePage title="Choose a tenant" description={page && `The link to ${page} does not say which it is for.`}>
      <QueryBoundary query={useMe()}>
        {({ tenants, formerTenants }) => (
          <>
            {formerTenants.map(noticeOfEnd).map(({ title, description }) => (
              <Callout key={title} title={title}>
                {description}
              </Callout>
            ))}
            {tenants.length === 0 && (
              <p>You are not a member of any tenant. Ask an admin of your team for an invitation.</p>
            )}
            <TenantChoices tenants={tenants} page={page} />
          </>
        )}
      </QueryBoundary>
    </StandalonePage>
  );
}
