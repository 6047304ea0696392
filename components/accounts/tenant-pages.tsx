"use client";

import { useQueryClient } from "@tanstack/react-query";
import { notFound, usePathname } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { tenantIn } from "../../common/dashboard-paths.ts";
import { live } from "../api/live.ts";
import { problemOf } from "../api/problem.ts";
import { loadedTenant, paths } from "../shell/paths.ts";
import { sections } from "../shell/sections.ts";
import { Shell } from "../shell/shell.tsx";
import { StandalonePage } from "../shell/standalone-page.tsx";
import { TenantContext } from "../shell/tenant-context.ts";
import { ButtonLink } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { ReadOnlyContext } from "../ui/read-only.ts";
import { RoleNotices } from "./role-notices.tsx";
import { TenantSignOn } from "./sign-on.tsx";
import { SignedIn } from "./signed-in.tsx";
import { type Notice, standingIn } from "./standing.ts";
import { TenantChoices } from "./tenant-choices.tsx";
import { type Me, useMe } from "./use-me.ts";

function Closed({ notice, tenant, me }: { notice: Notice; tenant: string; me: Me }): ReactNode {
  const here = location.pathname + location.search;
  // The provider is no way back for somebody who was removed, nor into a tenant that is suspended.
  const mayHelp =
    !me.formerTenants.some(({ name }) => name === tenant) &&
    !me.tenants.some(({ name, suspended }) => name === tenant && suspended);
  const queryClient = useQueryClient();
  // If the tenant opens again, its pages must not begin with what they showed before.
  useEffect(() => queryClient.removeQueries({ type: "inactive" }), [queryClient]);
  return (
    <StandalonePage {...notice}>
      {mayHelp && (
        <TenantSignOn tenant={tenant} next={here} keepAccount={me.tenants.some(({ name }) => name === tenant)} />
      )}
      {me.onlyTenant !== null && <ButtonLink href={paths.signIn(here)}>Sign in to your own account</ButtonLink>}
      <TenantChoices tenants={me.tenants.filter(({ name }) => name !== tenant)} />
    </StandalonePage>
  );
}

/** Seen only by somebody who has chosen to stay with their unsaved input rather than go to sign-in. */
function SessionEnded(): ReactNode {
  return (
    <Callout tone="danger" title="Your session has ended, so this page is out of date">
      <a className="link" href={paths.signIn(paths.overview)} target="_blank" rel="noopener">
        Sign in from a new tab
      </a>
      , and then come back to save your changes.
    </Callout>
  );
}

/** The frame of a tenant's pages. It keeps asking whether the person may still see them, and says why if not. */
export function TenantPages({ search, children }: { search: ReactNode; children: ReactNode }): ReactNode {
  const tenant = tenantIn(usePathname());
  const query = useMe(live);
  // Next.js navigated here without a page load, so links, requests and the cache are not yet this tenant's.
  const foreign = tenant !== loadedTenant;
  useEffect(() => {
    if (foreign) location.reload();
  }, [foreign]);
  if (tenant === undefined) notFound();
  if (foreign) return null;

  return (
    <SignedIn query={query}>
      {(me) => {
        const standing = standingIn(tenant, me);
        if ("closed" in standing) {
          return <Closed notice={standing.closed} tenant={tenant} me={me} />;
        }
        return (
          <TenantContext value={tenant}>
            <Shell me={me} sections={sections} search={search}>
              {problemOf(query.error).code === "unauthenticated" && <SessionEnded />}
              <RoleNotices email={me.email} {...standing.membership} />
              <ReadOnlyContext value={standing.membership.role === "viewer"}>{children}</ReadOnlyContext>
            </Shell>
          </TenantContext>
        );
      }}
    </SignedIn>
  );
}
