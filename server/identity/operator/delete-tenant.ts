import pg from "pg";
import { firstBatchOf } from "../../platform/byte-batch.ts";
import { Prisma } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { recordFormerTenant } from "../accounts/former-tenants.ts";
import { advanceSettingsVersion } from "../tenants/advance-settings-version.ts";

const BATCH_ROWS = 1000;

/** Another program's table in the same schema may have a `tenant_id` too. Each of ours is named after its model. */
const OUR_TABLES = Object.values(Prisma.ModelName).map((model) => model.replace(/\B[A-Z]/g, "_$&").toLowerCase());

/** Definitions go last, because rows of other tables cascade from them, and would go unbatched. */
const OWNED_TABLES = `
  select table_name as name, array_agg(column_name::text) as columns from information_schema.columns
  where table_schema = current_schema() and table_name = any($1) group by table_name having bool_or(column_name = 'tenant_id')
  order by table_name = 'definition'`;

interface Table {
  name: string;
  columns: string[];
}

async function emptyTable({ pool, stopping }: Platform, { name, columns }: Table, tenantId: number): Promise<void> {
  const table = pg.escapeIdentifier(name);
  const bytes = columns.map((column) => `coalesce(pg_column_size(${pg.escapeIdentifier(column)}), 0)`).join(" + ");
  const batch = `
    with owned as (select ctid as place, ${bytes} as bytes from ${table} where tenant_id = $1 limit ${BATCH_ROWS})
    delete from ${table} where ctid = any(array(select place from (${firstBatchOf("owned", "place")}) batch))`;
  for (let deleted: number | null = 1; deleted && !stopping.aborted; ) {
    deleted = (await pool.query(batch, [tenantId])).rowCount;
  }
}

/** Removes what tenants that are being deleted still own. It can be cut short and run again, in any process. */
export async function finishDeletions(platform: Platform): Promise<void> {
  const { prisma, pool, stopping, log } = platform;
  for (const { id, name } of await prisma.tenant.findMany({ where: { deleting: true } })) {
    const { rows: tables } = await pool.query<Table>(OWNED_TABLES, [OUR_TABLES]);
    // Two passes, since work that was under way may have written rows after the first.
    for (const table of [...tables, ...tables]) await emptyTable(platform, table, id);
    if (stopping.aborted) return;
    await prisma.tenant.deleteMany({ where: { id } });
    log.info({ tenant: name }, "a tenant was deleted");
  }
}

/** From the answer on, nobody can reach the tenant and no commit can touch it. Its rows go in the background. */
export async function deleteTenant(platform: Platform, tenantId: number, by: string): Promise<void> {
  const { prisma, notices, activity, log } = platform;
  const where = { tenantId };
  const { name } = await prisma.$transaction(
    async (transaction) => {
      await advanceSettingsVersion(transaction, tenantId);
      const userIds = (await transaction.membership.findMany({ where })).map(({ userId }) => userId);
      await transaction.membership.deleteMany({ where });
      await transaction.link.deleteMany({ where });
      await transaction.token.deleteMany({ where });
      await transaction.signOnProvider.deleteMany({ where });
      // This waits for the commits that hold a queue, and leaves the sweep nothing to start a lane for.
      await transaction.queueState.deleteMany({ where });
      const tenant = await transaction.tenant.update({
        where: { id: tenantId },
        data: { deleting: true, suspended: true },
      });
      await recordFormerTenant(platform, transaction, userIds, { name: tenant.name, cause: "deleted" });
      return tenant;
    },
    { timeout: 60_000 },
  );
  log.info({ tenant: name, by }, "deleting a tenant");
  notices.publish("settings", [tenantId]);
  activity
    .track(finishDeletions(platform))
    .catch((error: unknown) => log.warn({ err: error }, "deleting a tenant failed"));
}
