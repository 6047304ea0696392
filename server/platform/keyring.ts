import { deriveKey, Vault } from "./secrets.ts";
import { withConnection } from "./with-connection.ts";

export interface Installation {
  databaseUrl: string;
  /** The installation's secret, from which the keys for sessions and stored secrets are derived. */
  secret: string;
  /** During a rotation, the one that `secret` is to replace. */
  previousSecret?: string;
}

/** The installation's secrets: the one in use, those that it replaced, and during a rotation the next. */
export interface Keyring {
  /** The secret that the database names as the one in use. It encrypts what is stored from now on. */
  current: string;
  /** What has been given out and must not change, such as a source's URL, is derived from this one. */
  first: string;
  /** Those that have been replaced, oldest first. The database keeps them, encrypted with the current one. */
  earlier: string[];
  /** Any of these decrypts. */
  all: string[];
}

interface SecretRecord {
  fingerprint: string;
  /** Missing in a database that has yet to be migrated. */
  earlier?: string | null;
}

export function fingerprintOf(secret: string): string {
  return deriveKey(secret, "fingerprint").toString("base64url");
}

export function keyringOf(current: string, earlier: string[] = [], given: string[] = []): Keyring {
  return { current, first: earlier[0] ?? current, earlier, all: [...new Set([current, ...given, ...earlier])] };
}

/** The first start records a fingerprint of the secret. With another one, no stored secret could be read. */
function provideRecord({ databaseUrl, secret }: Installation): Promise<SecretRecord | undefined> {
  return withConnection(databaseUrl, async (client) => {
    const read = async (): Promise<SecretRecord | undefined> =>
      (await client.query("select * from secret_check")).rows[0];
    // Read first, so that a backup can be made from a standby.
    const recorded = await read();
    if (recorded) return recorded;
    const insert = "insert into secret_check (id, fingerprint) values (1, $1) on conflict do nothing";
    await client.query(insert, [fingerprintOf(secret)]);
    return read();
  });
}

export async function openKeyring(installation: Installation): Promise<Keyring> {
  const { secret, previousSecret } = installation;
  const record = await provideRecord(installation);
  const given = previousSecret ? [secret, previousSecret] : [secret];
  const current = given.find((it) => fingerprintOf(it) === record?.fingerprint);
  if (current) return keyringOf(current, record?.earlier ? new Vault([current]).open(record.earlier) : [], given);
  const source = process.env.SIGNALBOX_SECRET ? "SIGNALBOX_SECRET" : "the data directory's secret file";
  if (record?.earlier)
    throw new Error(
      `The database's secret has been rotated, and ${source} does not hold the latest. Set SIGNALBOX_SECRET to that. To rotate it again, give it as SIGNALBOX_PREVIOUS_SECRET.`,
    );
  throw new Error(
    `The database was made with a different secret than ${source} holds. Set SIGNALBOX_SECRET to that secret, or use the data directory that has it. To replace it, give it as SIGNALBOX_PREVIOUS_SECRET and run "signalbox admin rotate-secret".`,
  );
}
