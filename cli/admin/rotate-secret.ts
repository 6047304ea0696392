import { rotateSecret } from "../../server/identity/operator/rotate-secret.ts";
import { replaceSecretFile } from "../../server/platform/data-directory.ts";
import type { AdminOptions } from "./admin-commands.ts";
import { requireInstallation } from "./require-installation.ts";
import { withInstallation } from "./with-installation.ts";

export async function rotateSecretCommand(options: AdminOptions): Promise<void> {
  requireInstallation(options.dataDir);
  const encrypted = await withInstallation(options, (host, { secret, dataDirectory }) =>
    rotateSecret(host, secret, async () => {
      await replaceSecretFile(dataDirectory, host.config.keyring.all, secret);
      console.error("The new secret is in use. Encrypting what is stored anew; if this is interrupted, run it again.");
    }),
  );
  const told = `Done. Values encrypted anew: ${encrypted}. Remove SIGNALBOX_PREVIOUS_SECRET, and make a new backup.`;
  console.log(options.json ? JSON.stringify({ encrypted }) : told);
}
