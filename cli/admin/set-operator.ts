import { findPerson } from "../../server/identity/accounts/reset-password.ts";
import type { AdminOptions } from "./admin-commands.ts";
import { requireInstallation } from "./require-installation.ts";
import { withInstallation } from "./with-installation.ts";

export async function setOperatorCommand(address: string, operator: boolean, options: AdminOptions): Promise<void> {
  requireInstallation(options.dataDir);
  const email = address.toLowerCase();
  await withInstallation(options, async (host) => {
    const { id } = await findPerson(host, email);
    await host.prisma.user.update({ where: { id }, data: { operator } });
  });
  console.log(
    options.json ? JSON.stringify({ email, operator }) : `${email} is ${operator ? "now" : "no longer"} an operator.`,
  );
}
