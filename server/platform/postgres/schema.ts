import pg from "pg";
import type { Queryable } from "../database.ts";

/**
 * The schema in which the search path finds this role's installation, or else the one in which it would make a table.
 * If the path names only schemas that do not exist, it is the first of them, which the first start makes.
 */
export const FIND_SCHEMA = `coalesce(
  (select nspname from pg_class c join pg_namespace n on n.oid = relnamespace
   where c.oid = to_regclass('secret_check') and pg_has_role(relowner, 'usage')),
  current_schema(),
  (select (parse_ident(entry))[1] from string_to_table(current_setting('search_path'), ',') entry
   where trim(entry, ' "') not in ('$user', '') limit 1),
  'public')`;

/** Signalbox's schema, as SQL. A session's search path holds nothing else, and the schema need not exist yet. */
const OWN_SCHEMA = "(parse_ident(current_setting('search_path')))[1]";

/**
 * The first key of an advisory lock, as SQL. Locks belong to the whole database, so the schema is part of the key:
 * otherwise installations that share a database would wait for each other.
 */
export function lockSpace(purpose: string): string {
  return `(hashtext(${pg.escapeLiteral(`signalbox ${purpose} `)} || ${OWN_SCHEMA}) & 2147483647)`;
}

/** The channel for LISTEN and NOTIFY, as SQL. Channels belong to the whole database too. */
export const CHANNEL = `'signalbox_' || left(encode(sha256(convert_to(${OWN_SCHEMA}, 'UTF8')), 'hex'), 16)`;

export async function schemaOf(database: Queryable | pg.Client): Promise<string> {
  const { rows } = await database.query<{ name: string }>(`select ${OWN_SCHEMA} as name`);
  return (rows[0] as { name: string }).name;
}

/** In a schema of its own, Signalbox may have no right to make a second one, so pg-boss's tables go beside its own. */
export function bossSchemaFor(schema: string): string {
  return schema === "public" ? "pgboss" : schema;
}

/** Every schema in which an installation has tables. */
export function schemasFor(schema: string): string[] {
  return [...new Set([schema, bossSchemaFor(schema)])];
}

/** The tables in an installation's schemas, whoever made them, but not an extension's. They are quoted for SQL. */
export async function tablesIn(client: pg.Client, schema: string): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>(
    `select format('%I.%I', nspname, relname) as name from pg_class c join pg_namespace n on n.oid = relnamespace
     where nspname = any($1) and relkind in ('r', 'p')
       and not exists (select from pg_depend where classid = c.tableoid and objid = c.oid and deptype = 'e')
     order by 1`,
    [schemasFor(schema)],
  );
  return rows.map((row) => row.name);
}

/** Makes those of an installation's schemas that are missing, and sees that this role can make tables in them. */
export async function provideSchemas(client: pg.Client, schema: string): Promise<void> {
  type Rights = { name: string; missing: boolean; allowed: boolean; role: string };
  const { rows } = await client.query<Rights>(
    `select name, oid is null as missing, current_user as role, coalesce(
       has_schema_privilege(oid, 'create') and has_schema_privilege(oid, 'usage'),
       has_database_privilege(current_database(), 'create')) as allowed
     from unnest($1::text[]) name left join pg_namespace on nspname = name`,
    [schemasFor(schema)],
  );
  const denied = rows.find((row) => !row.allowed);
  if (denied) {
    const { role, name, missing } = denied;
    throw new Error(
      `The role "${role}" may not make ${missing ? "" : "tables in "}the schema "${name}". Have a schema made that it owns, and name it in DATABASE_URL with ?schema=NAME.`,
    );
  }
  for (const { name, missing } of rows) if (missing) await client.query(`create schema ${pg.escapeIdentifier(name)}`);
}
