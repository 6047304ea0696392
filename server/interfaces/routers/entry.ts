import { z } from "zod";
import { Name } from "../../catalog/names.ts";
import { Email, Password } from "../../identity/accounts/credentials.ts";
import { acceptInvitation, readInvitation } from "../../identity/accounts/invitations.ts";
import { findLink } from "../../identity/accounts/links.ts";
import { requestPasswordReset, resetPassword } from "../../identity/accounts/reset-password.ts";
import { Role } from "../../identity/tenants/grants.ts";
import { hasOperator, NewAccount, requireSetupLink, setUp } from "../accounts/set-up.ts";
import { requestSignUp, signUp } from "../accounts/sign-up.ts";
import { forAnyone, forPerson, router } from "../api/procedures.ts";

export const ByLink = z.strictObject({ token: z.string().max(200) });
const Options = z.object({
  setUp: z.boolean(),
  openSignUp: z.boolean(),
  sendsMail: z.boolean(),
  provider: z.object({ name: z.string(), required: z.boolean() }).nullable().describe("The installation's."),
  tenantsHaveProviders: z.boolean(),
});
const Joined = z.object({ tenant: z.string() });

/** The ways in, for somebody who may have no session yet. */
export const entryRouter = router({
  options: forAnyone("Say how one can get an account here")
    .input(z.strictObject({}))
    .output(Options)
    .query(async ({ ctx: { services } }) => {
      const { prisma, config } = services;
      return {
        setUp: await hasOperator(prisma),
        openSignUp: config.openSignUp,
        sendsMail: config.smtpUrl !== undefined,
        provider: config.oidc ? { name: config.oidc.name, required: config.oidc.required } : null,
        tenantsHaveProviders: (await prisma.signOnProvider.count({ take: 1 })) > 0,
      };
    }),

  hasProvider: forAnyone("Say whether a tenant has single sign-on")
    .input(z.strictObject({ tenant: Name }))
    .output(z.boolean())
    .query(
      async ({ ctx, input }) =>
        (await ctx.services.prisma.signOnProvider.count({ where: { tenant: { name: input.tenant } } })) > 0,
    ),

  readSetup: forAnyone("Check a set-up link, and name the tenants that exist")
    .input(ByLink)
    .output(z.object({ tenants: z.array(z.string()) }))
    .query(async ({ ctx: { services }, input }) => {
      await requireSetupLink(services, input.token);
      const tenants = await services.prisma.tenant.findMany({
        where: { deleting: false },
        orderBy: { id: "asc" },
        take: 10,
      });
      return { tenants: tenants.map(({ name }) => name) };
    }),

  setUp: forAnyone("Make the operator's account")
    .input(NewAccount.extend(ByLink.shape))
    .output(z.void())
    .mutation(({ ctx, input }) => setUp(ctx.services, input.token, input)),

  requestSignUp: forAnyone("Mail a link to sign up, where sign-up is open")
    .input(z.strictObject({ email: Email }))
    .output(z.void())
    .mutation(({ ctx, input }) => requestSignUp(ctx.services, input.email, ctx.address())),

  readSignUp: forAnyone("Say for which address a link signs up")
    .input(ByLink)
    .output(z.object({ email: z.string() }))
    .query(({ ctx, input }) => findLink(ctx.services, "sign-up", input.token)),

  signUp: forAnyone("Make an account and a tenant, where sign-up is open")
    .input(NewAccount.extend(ByLink.partial().shape))
    .output(z.void())
    .mutation(({ ctx, input }) => signUp(ctx.services, input, ctx.address())),

  readInvitation: forAnyone("Say what an invitation is for")
    .input(ByLink)
    .output(Joined.extend({ email: z.string(), role: Role, hasAccount: z.boolean() }))
    .query(({ ctx, input }) => readInvitation(ctx.services, input.token)),

  joinAsNew: forAnyone("Accept an invitation with a new account")
    .input(ByLink.extend({ password: Password }))
    .output(Joined)
    .mutation(({ ctx, input }) => acceptInvitation(ctx.services, input.token, { password: input.password })),

  join: forPerson("Accept an invitation with the account that is signed in")
    .input(ByLink)
    .output(Joined)
    .mutation(({ ctx, input }) => acceptInvitation(ctx.services, input.token, ctx.signedIn)),

  requestReset: forAnyone("Mail a link to reset a password")
    .input(z.strictObject({ email: Email }))
    .output(z.void())
    .mutation(({ ctx, input }) => requestPasswordReset(ctx.services, input.email, ctx.address())),

  readReset: forAnyone("Say whose password a link resets")
    .input(ByLink)
    .output(z.object({ email: z.string() }))
    .query(({ ctx, input }) => findLink(ctx.services, "reset-password", input.token)),

  reset: forAnyone("Choose a new password")
    .input(ByLink.extend({ password: Password }))
    .output(z.void())
    .mutation(({ ctx, input }) => resetPassword(ctx.services, input, ctx.address())),
});
