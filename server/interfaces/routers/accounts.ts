import { z } from "zod";
import { Deleted, NextCursor } from "../../catalog/listing.ts";
import { Name } from "../../catalog/names.ts";
import { FormerTenant, formerTenantsOf } from "../../identity/accounts/former-tenants.ts";
import { limitAttempts } from "../../identity/accounts/limit-attempts.ts";
import { deleteTenant } from "../../identity/operator/delete-tenant.ts";
import { Role } from "../../identity/tenants/grants.ts";
import { AuditEntry, AuditQuery, readAudit } from "../../identity/tenants/read-audit.ts";
import { Usage, usageOf } from "../../identity/tenants/usage.ts";
import { Refusal } from "../../platform/errors.ts";
import { createOwnTenant } from "../accounts/set-up.ts";
import { Identity, whoami } from "../accounts/whoami.ts";
import { forMember, forPerson, permitted, router } from "../api/procedures.ts";
import { entryRouter } from "./entry.ts";
import { membersRouter } from "./members.ts";
import { accessKeysRouter, tokensRouter } from "./tokens.ts";

const Nothing = z.strictObject({});
const Named = z.strictObject({ name: Name });

const Me = z.object({
  email: z.string(),
  operator: z.boolean(),
  twoFactorEnabled: z.boolean(),
  mayCreateTenants: z.boolean(),
  tenants: z.array(z.object({ name: z.string(), role: Role, suspended: z.boolean() })),
  formerTenants: z.array(FormerTenant),
});

export const accountsRouter = router({
  entry: entryRouter,
  members: membersRouter,
  tokens: tokensRouter,
  accessKeys: accessKeysRouter,

  whoami: forMember("GET /v1/whoami", "Say whose token this is, and what it may do")
    .input(Nothing)
    .output(Identity)
    .query(({ ctx }) => whoami(ctx)),

  me: forPerson("Describe the account that is signed in")
    .input(Nothing)
    .output(Me)
    .query(async ({ ctx: { services, signedIn } }) => {
      const memberships = await services.prisma.membership.findMany({
        where: { userId: signedIn.id },
        include: { tenant: true },
        orderBy: { createdAt: "asc" },
      });
      const names = memberships.map(({ tenant }) => tenant.name);
      return {
        ...signedIn,
        mayCreateTenants: signedIn.operator || services.config.openSignUp,
        tenants: memberships.map(({ tenant, role }) => ({ ...tenant, role: Role.parse(role) })),
        formerTenants: await formerTenantsOf(services, signedIn.id, names),
      };
    }),

  createTenant: forPerson("Make a tenant, and become its owner")
    .input(Named)
    .output(Named)
    .mutation(async ({ ctx: { services, signedIn }, input }) => {
      if (!signedIn.operator) {
        if (!services.config.openSignUp) throw new Refusal("forbidden", "Here only an operator can make a tenant.");
        await limitAttempts(services, [[`tenants by ${signedIn.id}`, 5]]);
      }
      await createOwnTenant(services, signedIn, input.name);
      return input;
    }),

  deleteTenant: permitted("own", undefined, "Delete this tenant and all that it owns")
    .input(Named)
    .output(Deleted)
    .mutation(async ({ ctx: { services, scope, catalog }, input }) => {
      if (input.name !== catalog.tenant.name) {
        throw new Refusal("invalid_request", `To confirm, give this tenant's name: ${catalog.tenant.name}.`, {
          field: "name",
        });
      }
      await deleteTenant(services, scope.tenantId, scope.actor.name);
      return { deleted: true };
    }),

  usage: permitted("peek", "GET /v1/usage", "Read the tenant's quotas, and how much of them it uses")
    .input(Nothing)
    .output(Usage)
    .query(async ({ ctx: { services, scope, catalog } }) =>
      usageOf(services, await services.prisma.tenant.findUniqueOrThrow({ where: { id: scope.tenantId } }), catalog),
    ),

  audit: permitted("admin", undefined, "Read the audit log, newest first")
    .input(AuditQuery)
    .output(z.object({ entries: z.array(AuditEntry), nextCursor: NextCursor }))
    .query(({ ctx, input }) => readAudit(ctx.services, ctx.scope, input)),
});
