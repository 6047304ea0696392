import { z } from "zod";
import { TenantRef } from "../../catalog/refs.ts";
import { permitted, router } from "../api/procedures.ts";
import { createLink, LinkInput, LinkView, listLinks, NewLink, Revocation, revokeLinks } from "../portal/links.ts";
import { changePortalSettings, PortalSettings, readSettings } from "../portal/settings.ts";

/** The tenant's side of the portal. */
export const portalAdminRouter = router({
  createLink: permitted("manage", "POST /v1/customers/:name/portal", "Make a link to a customer's portal", {
    status: 201,
  })
    .input(LinkInput)
    .output(NewLink)
    .mutation(({ ctx, input }) => createLink(ctx, input)),

  links: permitted("manage", "GET /v1/customers/:name/portal", "List a customer's newest 100 links that still work")
    .input(TenantRef)
    .output(z.object({ links: z.array(LinkView) }))
    .query(async ({ ctx, input }) => ({ links: await listLinks(ctx, input.name) })),

  revokeLinks: permitted("manage", "DELETE /v1/customers/:name/portal", "Revoke one or all of a customer's links")
    .input(Revocation)
    .output(z.object({ revoked: z.int() }))
    .mutation(({ ctx, input }) => revokeLinks(ctx, input)),

  settings: permitted("peek", "GET /v1/portal-settings", "Show the portal's branding, and who may frame it")
    .input(z.strictObject({}))
    .output(PortalSettings)
    .query(({ ctx }) => readSettings(ctx.services.prisma, ctx.scope.tenantId)),

  patchSettings: permitted("manage", "PATCH /v1/portal-settings", "Change the portal's branding, or who may frame it")
    .input(PortalSettings.partial())
    .output(PortalSettings)
    .mutation(({ ctx, input }) => changePortalSettings(ctx, input)),
});
