import type { Platform } from "../../platform/platform.ts";
import { FORMER_TENANT_MS } from "./former-tenants.ts";

export async function forgetExpired({ prisma, clock }: Platform): Promise<void> {
  const past = { lt: new Date(clock.now()) };
  await prisma.attemptCount.deleteMany({ where: { resetsAt: past } });
  await prisma.formerTenant.deleteMany({ where: { at: { lt: new Date(clock.now() - FORMER_TENANT_MS) } } });
  await prisma.link.deleteMany({ where: { expiresAt: past } });
  await prisma.portalLink.deleteMany({ where: { expiresAt: past } });
  await prisma.session.deleteMany({ where: { expiresAt: past } });
  await prisma.verification.deleteMany({ where: { expiresAt: past } });
}
