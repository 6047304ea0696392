import { createLink } from "../../server/identity/accounts/links.ts";
import { findPerson } from "../../server/identity/accounts/reset-password.ts";
import type { AdminOptions } from "./admin-commands.ts";
import { requireInstallation } from "./require-installation.ts";
import { withInstallation } from "./with-installation.ts";

export interface ResetPasswordOptions extends AdminOptions {
  removeTwoFactor?: boolean;
}

export async function resetPasswordCommand(address: string, options: ResetPasswordOptions): Promise<void> {
  requireInstallation(options.dataDir);
  const email = address.toLowerCase();
  const link = await withInstallation(options, async (host) => {
    const { id } = await findPerson(host, email);
    if (options.removeTwoFactor) {
      await host.prisma.user.update({
        where: { id },
        data: { twoFactorEnabled: false, twofactors: { deleteMany: {} } },
      });
    }
    return createLink(host, host.prisma, "reset-password", { email });
  });
  console.log(
    options.json
      ? JSON.stringify({ email, link })
      : `Give ${email} this link to choose a new password. It works once, for an hour:\n${link}`,
  );
}
