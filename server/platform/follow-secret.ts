import { coalesce } from "./coalesce.ts";
import { fingerprintOf } from "./keyring.ts";
import type { Platform } from "./platform.ts";

/** How often a process checks which secret is in use, in case it has missed the notice of a rotation. */
export const SECRET_CHECK_MS = 3000;

const UNKNOWN = "The installation's secret has been rotated. Start Signalbox again with the new SIGNALBOX_SECRET.";

/**
 * Encrypts with whichever secret the database names, so that all processes change over together. A rotation waits until
 * all have the new one, but cannot see a process that is cut off. Such a process calls `lockedOut`.
 */
export async function followSecret(platform: Platform, lockedOut: () => void): Promise<void> {
  const { config, pool, vault, notices, stopping, log } = platform;
  const secrets = new Map(config.keyring.all.map((secret) => [fingerprintOf(secret), secret]));
  const adopt = async (): Promise<boolean> => {
    const { rows } = await pool.query<{ fingerprint: string }>("select fingerprint from secret_check");
    const secret = rows[0] ? secrets.get(rows[0].fingerprint) : config.keyring.current;
    if (secret) vault.sealWith(secret);
    return secret !== undefined;
  };
  if (!(await adopt())) throw new Error(UNKNOWN);
  const check = coalesce(platform, "reading which secret is in use", async () => {
    if (await adopt()) return;
    log.error(UNKNOWN);
    lockedOut();
  });
  notices.on("secret", check);
  const timer = setInterval(check, SECRET_CHECK_MS);
  stopping.addEventListener("abort", () => clearInterval(timer));
}
