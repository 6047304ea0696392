import { z } from "zod";
import { changeTenant, TenantChange } from "../../catalog/change-tenant.ts";
import { Deleted, ListInput, NextCursor } from "../../catalog/listing.ts";
import { Name } from "../../catalog/names.ts";
import { lagAt, RetentionLag, readDoneUpTo } from "../../engine/retention/retention-lag.ts";
import { DiskUse, readDiskUse } from "../../health/metrics/disk-use.ts";
import { deleteTenant } from "../../identity/operator/delete-tenant.ts";
import { findTenant } from "../../identity/operator/find-tenant.ts";
import { Usage, usageOf } from "../../identity/tenants/usage.ts";
import { Time } from "../../platform/clock.ts";
import { forOperator, router } from "../api/procedures.ts";

const TenantView = Usage.extend({
  name: z.string(),
  state: z.enum(["active", "suspended", "deleting"]),
  owners: z.array(z.string()),
  networks: z.array(z.string()),
  createdAt: Time,
});

export const operatorRouter = router({
  tenants: forOperator("List the tenants, with their usage")
    .input(ListInput.extend({ limit: z.int().min(1).max(100).default(25) }))
    .output(z.object({ tenants: z.array(TenantView), nextCursor: NextCursor }))
    .query(async ({ ctx: { services }, input: { search = "", cursor, limit } }) => {
      const found = await services.prisma.tenant.findMany({
        // Two conditions, because `mode` would also make the cursor ignore case, which the order does not.
        where: {
          AND: [
            { name: { gt: cursor ?? "" } },
            { name: { contains: search.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" } },
          ],
        },
        include: { memberships: { where: { role: "owner" }, include: { user: true } } },
        orderBy: { name: "asc" },
        take: limit + 1,
      });
      const tenants: z.infer<typeof TenantView>[] = [];
      for (const tenant of found.slice(0, limit)) {
        tenants.push({
          ...(await usageOf(services, tenant)),
          name: tenant.name,
          state: tenant.deleting ? "deleting" : tenant.suspended ? "suspended" : "active",
          owners: tenant.memberships.map(({ user }) => user.name),
          networks: tenant.networks,
          createdAt: tenant.createdAt.toISOString(),
        });
      }
      return { tenants, nextCursor: found.length > limit ? (tenants.at(-1)?.name ?? null) : null };
    }),

  retention: forOperator("Show how far retention is behind")
    .input(z.strictObject({}))
    .output(RetentionLag)
    .query(async ({ ctx: { services } }) => lagAt(services.clock.now(), await readDoneUpTo(services))),

  disk: forOperator("Show how much disk the database uses, and how that has changed")
    .input(z.strictObject({}))
    .output(DiskUse)
    .query(({ ctx }) => readDiskUse(ctx.services)),

  changeTenant: forOperator("Change a tenant's quotas or networks, or suspend or resume it")
    .input(TenantChange)
    .output(z.void())
    .mutation(({ ctx, input }) => changeTenant(ctx.services, ctx.signedIn.email, input)),

  deleteTenant: forOperator("Delete a tenant and all that it owns")
    .input(z.strictObject({ name: Name }))
    .output(Deleted)
    .mutation(async ({ ctx: { services, signedIn }, input }) => {
      await deleteTenant(services, (await findTenant(services, input.name)).id, signedIn.email);
      return { deleted: true };
    }),
});
