import pg from "pg";
import type { Connection } from "../../../common/postgres/connection.ts";
import { splitOptions } from "../../../common/postgres/read-url.ts";
import { FIND_SCHEMA } from "./schema.ts";

/** What our statements and drivers take for granted, and a server, database, role or URL may have set otherwise. */
const ASSUMED = {
  // Prisma sends times without a zone, and ignores the zone of those that it reads.
  timezone: "UTC",
  datestyle: "ISO, MDY",
  intervalstyle: "postgres",
  client_encoding: "UTF8",
  bytea_output: "hex",
  extra_float_digits: "1",
  standard_conforming_strings: "on",
  array_nulls: "on",
  quote_all_identifiers: "off",
  default_transaction_isolation: "read committed",
  idle_session_timeout: "0",
  // Compiling costs more than any of our short statements takes.
  jit: "off",
};

export interface Session {
  settings?: Record<string, string>;
  /** Timeouts in milliseconds. One that is already shorter stays. */
  timeouts?: Record<string, number>;
}

const literal = pg.escapeLiteral;

function assign(settings: Record<string, string>): string[] {
  return Object.entries(settings).map(([name, value]) => `set_config(${literal(name)}, ${literal(value)}, false)`);
}

/** Gives a new connection the URL's settings and then ours, in one round trip. */
export async function prepareSession(connection: Connection, { settings, timeouts = {} }: Session = {}): Promise<void> {
  const { options, schema } = connection.parameters;
  const calls = [
    ...assign(splitOptions(options).settings),
    `set_config('search_path', quote_ident(${schema ? literal(schema) : FIND_SCHEMA}), false)`,
    // Every value but "off" waits for the disk, and the stronger ones also for standbys, so those are kept.
    "set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false)",
    // For the migration that corrects times which were written in that zone.
    "set_config('signalbox.given_time_zone', current_setting('timezone'), false)",
    ...assign({ ...ASSUMED, ...settings }),
    ...Object.entries(timeouts).map(([name, most]) => {
      const given = `extract(epoch from current_setting(${literal(name)})::interval) * 1000`;
      return `set_config(${literal(name)}, least(nullif(${given}, 0)::int, ${most})::text, false)`;
    }),
  ];
  await connection.query(calls.map((call) => `select ${call}`).join("; "));
}
