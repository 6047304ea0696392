import { Refusal } from "../../platform/errors.ts";
import type { Link, Prisma } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { digestOf, randomId, randomSecret } from "../../platform/secrets.ts";

const HOUR_MS = 3_600_000;

/** By the page that each opens. */
const purposes = {
  setup: { lastsMs: 7 * 24 * HOUR_MS, remedy: "If nobody has set Signalbox up, it prints a new one when it starts." },
  invitation: { lastsMs: 7 * 24 * HOUR_MS, remedy: "Ask for a new invitation." },
  "sign-up": { lastsMs: 24 * HOUR_MS, remedy: "Ask for a new one." },
  "verify-address": { lastsMs: 24 * HOUR_MS, remedy: "Ask for a new one under Your account." },
  "reset-password": { lastsMs: HOUR_MS, remedy: "Ask for a new one." },
};
type Purpose = keyof typeof purposes;

/** Gives the link's URL. Only the digest of its token is kept. */
export async function createLink(
  { config, clock }: Platform,
  database: Prisma.TransactionClient,
  purpose: Purpose,
  details: Partial<Pick<Link, "email" | "tenantId" | "role" | "createdBy" | "mailed">> = {},
): Promise<string> {
  const token = randomSecret("sbl");
  const expiresAt = new Date(clock.now() + purposes[purpose].lastsMs);
  await database.link.create({
    data: { ...details, id: randomId("lnk"), purpose, digest: digestOf(token), expiresAt },
  });
  return `${config.publicUrl}/${purpose}?token=${token}`;
}

/** For a link that was to be mailed, and is given to somebody else to pass on. */
export async function markNotMailed({ prisma }: Platform, url: string): Promise<void> {
  const digest = digestOf(new URL(url).searchParams.get("token") ?? "");
  await prisma.link.updateMany({ where: { digest }, data: { mailed: false } });
}

export function deadLink(purpose: Purpose): Refusal {
  return new Refusal("not_found", `This link has been used, withdrawn or has expired. ${purposes[purpose].remedy}`);
}

export async function findLink({ prisma, clock }: Platform, purpose: Purpose, token: string): Promise<Link> {
  const link = await prisma.link.findUnique({
    where: { digest: digestOf(token), purpose, expiresAt: { gt: new Date(clock.now()) } },
  });
  if (!link) throw deadLink(purpose);
  return link;
}

/** Of two who use a link at once, one is refused. */
export async function useUpLink(transaction: Prisma.TransactionClient, { id, purpose }: Link): Promise<void> {
  const { count } = await transaction.link.deleteMany({ where: { id } });
  if (count === 0) throw deadLink(purpose as Purpose);
}
