import type pg from "pg";
import { tablesIn } from "./schema.ts";

/** What pg-boss can take as a schema's name. */
const USABLE_NAME = /^[^"'%$.\\\p{Cc}]+$/u;
const LONGEST_NAME_BYTES = 50;

async function setting(client: pg.Client, name: string): Promise<string | undefined> {
  return (await client.query<{ value: string }>("select current_setting($1) as value", [name])).rows[0]?.value;
}

export async function requireWritable(client: pg.Client): Promise<void> {
  if ((await setting(client, "transaction_read_only")) === "on")
    throw new Error("The database at DATABASE_URL is read-only. If it is a standby, name the primary.");
}

/** Says what is wrong, if the database cannot hold every character. */
export async function encodingFault(client: pg.Client): Promise<string | undefined> {
  const encoding = await setting(client, "server_encoding");
  return encoding === "UTF8" ? undefined : `The database's encoding is ${encoding}, and Signalbox needs UTF8.`;
}

/** Refuses a place in which no new installation should be made. */
export async function refuseUnfitDatabase(client: pg.Client, schema: string): Promise<void> {
  const fault = await encodingFault(client);
  if (fault) throw new Error(`${fault} Make one with: createdb --encoding=UTF8 --template=template0 NAME`);
  if (!USABLE_NAME.test(schema) || Buffer.byteLength(schema) > LONGEST_NAME_BYTES)
    throw new Error(`A schema's name can have ${LONGEST_NAME_BYTES} bytes, and none of " ' % $ . \\ among them.`);
  const [other] = await tablesIn(client, schema);
  if (other) {
    throw new Error(
      `The database has other tables where Signalbox's would go, such as ${other}. Give it a schema of its own: add ?schema=NAME to DATABASE_URL.`,
    );
  }
}
