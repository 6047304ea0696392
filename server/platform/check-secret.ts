import type { Installation } from "./config.ts";
import { deriveKey } from "./secrets.ts";
import { withConnection } from "./with-connection.ts";

/** The first start records a fingerprint of the secret. With another one, no stored secret could be read. */
export async function checkSecret({ databaseUrl, secret }: Installation): Promise<void> {
  const fingerprint = deriveKey(secret, "fingerprint").toString("base64url");
  const { rows } = await withConnection(databaseUrl, async (client) => {
    const read = (): Promise<{ rows: { fingerprint: string }[] }> =>
      client.query("select fingerprint from secret_check");
    // Read first, so that a backup can be made from a standby.
    const recorded = await read();
    if (recorded.rows.length > 0) return recorded;
    await client.query("insert into secret_check (id, fingerprint) values (1, $1) on conflict do nothing", [
      fingerprint,
    ]);
    return read();
  });
  if (rows[0]?.fingerprint === fingerprint) return;
  const source = process.env.SIGNALBOX_SECRET ? "SIGNALBOX_SECRET" : "the data directory's secret file";
  throw new Error(
    `The database was made with a different secret than ${source} holds. Set SIGNALBOX_SECRET to that secret, or use the data directory that has it.`,
  );
}
