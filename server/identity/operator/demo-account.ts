import type { Platform } from "../../platform/platform.ts";

export const DEMO_EMAIL = "demo@signalbox.invalid";

/** Its password follows from the installation's secret, so it must end with that. The demo's next start sets another. */
export async function closeDemoAccount({ prisma }: Platform): Promise<void> {
  const where = { user: { email: DEMO_EMAIL } };
  await prisma.account.updateMany({ where, data: { password: null } });
  await prisma.session.deleteMany({ where });
}
