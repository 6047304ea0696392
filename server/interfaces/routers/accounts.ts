import { z } from "zod";
import { Deleted, NextCursor } from "../../catalog/listing.ts";
import { Name } from "../../catalog/names.ts";
import { limitAttempts } from "../../identity/accounts/limit-attempts.ts";
import { requestVerification, verifyAddress } from "../../identity/accounts/verify-address.ts";
import { deleteTenant } from "../../identity/operator/delete-tenant.ts";
import { AuditEntry, AuditQuery, readAudit } from "../../identity/tenants/read-audit.ts";
import { Usage, usageOf } from "../../identity/tenants/usage.ts";
import { Refusal } from "../../platform/errors.ts";
import { describeMe, Me } from "../accounts/me.ts";
import { createOwnTenant } from "../accounts/set-up.ts";
import { Identity, whoami } from "../accounts/whoami.ts";
import { forMember, forPerson, forSession, permitted, router } from "../api/procedures.ts";
import { ByLink, entryRouter } from "./entry.ts";
import { membersRouter } from "./members.ts";
import { singleSignOnRouter } from "./single-sign-on.ts";
import { accessKeysRouter, tokensRouter } from "./tokens.ts";

const Nothing = z.strictObject({});
const Named = z.strictObject({ name: Name });

export const accountsRouter = router({
  entry: entryRouter,
  members: membersRouter,
  singleSignOn: singleSignOnRouter,
  tokens: tokensRouter,
  accessKeys: accessKeysRouter,

  whoami: forMember("GET /v1/whoami", "Say whose token this is, and what it may do")
    .input(Nothing)
    .output(Identity)
    .query(({ ctx }) => whoami(ctx)),

  me: forSession("Describe the account that is signed in")
    .input(Nothing)
    .output(Me)
    .query(({ ctx }) => describeMe(ctx.services, ctx.signedIn)),

  requestVerification: forPerson("Mail a link that verifies the account's address")
    .input(Nothing)
    .output(z.void())
    .mutation(({ ctx }) => requestVerification(ctx.services, ctx.signedIn)),

  verifyAddress: forPerson("Verify the account's address by a mailed link")
    .input(ByLink)
    .output(z.void())
    .mutation(({ ctx, input }) => verifyAddress(ctx.services, ctx.signedIn, input.token)),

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
