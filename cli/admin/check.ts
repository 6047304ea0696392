import { checkInvariants } from "../../server/engine/messages/check-invariants.ts";
import type { AdminOptions } from "./admin-commands.ts";
import { requireInstallation } from "./require-installation.ts";
import { withInstallation } from "./with-installation.ts";

export async function checkCommand(options: AdminOptions): Promise<void> {
  requireInstallation(options.dataDir);
  const { queues, faults } = await withInstallation(options, ({ pool }) => checkInvariants(pool));
  const verdict = `Checked ${queues} queues and channels. Faults: ${faults.length || "none"}.`;
  console.log(options.json ? JSON.stringify({ queues, faults }) : [...faults, verdict].join("\n"));
  if (faults.length > 0) process.exitCode = 1;
}
