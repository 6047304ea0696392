import { z } from "zod";
import { Deleted } from "../../catalog/listing.ts";
import { Name } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { ById, Email } from "../../identity/accounts/credentials.ts";
import { invite, withdrawInvitation } from "../../identity/accounts/invitations.ts";
import { MAX_TOKENS } from "../../identity/tenants/create-token.ts";
import { TokenView } from "../../identity/tenants/describe-tokens.ts";
import { Role, rolePermissions } from "../../identity/tenants/grants.ts";
import { Scope } from "../../identity/tenants/scope.ts";
import { Time } from "../../platform/clock.ts";
import { Refusal } from "../../platform/errors.ts";
import { changeMembership, previewMembership } from "../accounts/change-membership.ts";
import { forSession, permitted, router } from "../api/procedures.ts";

const Invitee = z.object({ id: z.string(), email: z.string(), role: Role });

const Member = Invitee.extend({
  twoFactorEnabled: z.boolean(),
  joinedAt: Time,
  hasAccount: z.boolean().describe("Without one, the tenant's provider is their only way in."),
  connected: z.boolean().describe("They have been through the tenant's provider."),
});

const MemberChange = ById.extend({
  keepTokens: z
    .array(ById.shape.id)
    .max(MAX_TOKENS)
    .default([])
    .describe("Of the tokens that would end, those to keep."),
  keepCredentials: z.array(ById.shape.id).max(MAX_TOKENS).default([]).describe("The same for channel credentials."),
});

const Withdrawals = z.object({
  permissions: z.array(z.enum(rolePermissions.owner)),
  tokens: z.array(TokenView),
  credentials: z.array(z.object({ id: z.string(), description: z.string(), channel: z.object(ManagerRef.shape) })),
  invitations: z.array(z.object({ email: z.string(), role: z.string().nullable() })),
});

export const membersRouter = router({
  list: permitted("admin", undefined, "List the members and the open invitations")
    .input(z.strictObject({}))
    .output(
      z.object({
        members: z.array(Member),
        invitations: z.array(Invitee.extend({ expiresAt: Time })),
      }),
    )
    .query(async ({ ctx: { services, scope } }) => {
      const { prisma, clock } = services;
      const { tenantId } = scope;
      const members = await prisma.membership.findMany({
        where: { tenantId },
        include: { user: { include: { identities: { where: { tenantId } } } } },
        orderBy: { user: { name: "asc" } },
      });
      const links = await prisma.link.findMany({
        where: { tenantId, expiresAt: { gt: new Date(clock.now()) } },
        orderBy: { email: "asc" },
      });
      return {
        members: members.map(({ user, role, createdAt }) => ({
          ...user,
          email: user.name,
          hasAccount: user.tenantId === null,
          connected: user.identities.length > 0,
          role: Role.parse(role),
          joinedAt: createdAt.toISOString(),
        })),
        invitations: links.map(({ id, email, role, expiresAt }) => ({
          id,
          email,
          role: Role.parse(role),
          expiresAt: expiresAt.toISOString(),
        })),
      };
    }),

  invite: permitted("admin", undefined, "Invite somebody")
    .input(z.strictObject({ email: Email, role: Role }))
    .output(z.object({ link: z.string().nullable().describe("Only if it could not be mailed.") }))
    .mutation(({ ctx, input }) => invite(ctx.services, ctx.scope, input)),

  withdrawInvitation: permitted("admin", undefined, "Withdraw an invitation")
    .input(ById)
    .output(Deleted)
    .mutation(async ({ ctx, input }) => {
      await withdrawInvitation(ctx.services, ctx.scope, input.id);
      return { deleted: true };
    }),

  withdrawals: permitted("admin", undefined, "Say what another role, or with none a removal, would take from a member")
    .input(ById.extend({ role: Role.nullable().default(null) }))
    .output(Withdrawals)
    .query(({ ctx: { services, scope }, input }) => previewMembership(services, scope, input)),

  setRole: permitted("admin", undefined, "Change a member's role")
    .input(MemberChange.extend({ role: Role }))
    .output(z.void())
    .mutation(({ ctx, input }) => changeMembership(ctx.services, ctx.scope, input)),

  remove: permitted("admin", undefined, "Remove a member")
    .input(MemberChange)
    .output(z.void())
    .mutation(({ ctx, input }) => changeMembership(ctx.services, ctx.scope, { ...input, role: null })),

  leave: forSession("Leave a tenant")
    .input(z.strictObject({ name: Name }))
    .output(z.void())
    .mutation(async ({ ctx: { services, signedIn }, input: { name } }) => {
      const membership = await services.prisma.membership.findFirst({
        where: { userId: signedIn.id, tenantId: signedIn.onlyTenantId, tenant: { name } },
      });
      if (!membership) throw new Refusal("not_found", `You are not a member of "${name}".`);
      const scope = Scope.ofMember(membership.tenantId, signedIn, Role.parse(membership.role));
      await changeMembership(services, scope, { id: signedIn.id, role: null });
    }),
});
