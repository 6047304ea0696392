import { z } from "zod";
import {
  removeProvider,
  requireProvider,
  saveProvider,
  stopRequiringProvider,
} from "../../identity/single-sign-on/change-provider.ts";
import {
  describeProvider,
  ProviderSettings,
  ProviderView,
  SeenVersion,
} from "../../identity/single-sign-on/provider-settings.ts";
import { hasPassed } from "../../identity/single-sign-on/reach.ts";
import { permitted, router } from "../api/procedures.ts";

export const singleSignOnRouter = router({
  get: permitted("own", undefined, "Read the tenant's single sign-on, without its secret")
    .input(z.strictObject({}))
    .output(ProviderView.extend({ passed: z.boolean().describe("The caller has been through the provider.") }))
    .query(async ({ ctx: { services, scope, person } }) => ({
      ...(await describeProvider(services, scope.tenantId)),
      passed: await hasPassed(services, await person(), scope.tenantId),
    })),

  save: permitted("own", undefined, "Set the tenant's provider, once it has answered")
    .input(ProviderSettings)
    .output(z.void())
    .mutation(async ({ ctx, input }) => saveProvider(ctx.services, ctx.scope, await ctx.person(), input)),

  require: permitted("own", undefined, "Close the tenant to people who have not been through its provider")
    .input(SeenVersion)
    .output(z.void())
    .mutation(async ({ ctx, input }) => requireProvider(ctx.services, ctx.scope, await ctx.person(), input.version)),

  stopRequiring: permitted("own", undefined, "Let members in without the tenant's provider")
    .input(SeenVersion)
    .output(z.void())
    .mutation(({ ctx, input }) => stopRequiringProvider(ctx.services, ctx.scope, input.version)),

  remove: permitted("own", undefined, "Remove the tenant's provider, and end the sessions that it opened")
    .input(SeenVersion)
    .output(z.void())
    .mutation(async ({ ctx, input }) => removeProvider(ctx.services, ctx.scope, await ctx.person(), input.version)),
});
