import { z } from "zod";
import { text } from "../../catalog/names.ts";
import type { Caller } from "../../engine/caller.ts";
import { recordAudit } from "../../identity/tenants/audit.ts";
import type { Prisma } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { digestOf, randomId } from "../../platform/secrets.ts";

/** An image of 100 KiB, in base64. */
const MAX_LOGO_CHARACTERS = 137_000;

/** It goes into a header as it is, so nothing passes that could mean more there than one origin. */
const Origin = z
  .string()
  .max(300)
  .regex(
    /^https?:\/\/[a-z0-9-]+(\.[a-z0-9-]+)*(:\d{1,5})?$/,
    "must be an origin in lower case, such as https://app.example.com, with no path or final slash",
  );

export const Branding = z.strictObject({
  name: text(100).describe("What the portal calls you."),
  logo: z
    .string()
    .max(MAX_LOGO_CHARACTERS, "can be at most 100 KiB")
    .regex(
      /^data:image\/(png|jpeg|webp|svg\+xml);base64,[A-Za-z0-9+/]+={0,2}$/,
      "must be a PNG, JPEG, WebP or SVG image as a data: URL in base64",
    )
    .nullable(),
  colour: z
    .string()
    .regex(/^#[0-9a-fA-F]{6}$/, "must be a colour such as #3556d4")
    .nullable(),
});

export const PortalSettings = Branding.extend({
  frameOrigins: z.array(Origin).max(20).describe("The sites that may show the portal in a frame."),
});
export type PortalSettings = z.infer<typeof PortalSettings>;

const UNSET: PortalSettings = { name: "", logo: null, colour: null, frameOrigins: [] };

export async function readSettings(database: Prisma.TransactionClient, tenantId: number): Promise<PortalSettings> {
  return (await database.portal.findUnique({ where: { tenantId }, omit: { tenantId: true, publicId: true } })) ?? UNSET;
}

/** The path of the tenant's portal, which says nothing of the tenant. Its row is made if it is missing. */
export async function portalPath(database: Prisma.TransactionClient, tenantId: number): Promise<string> {
  await database.portal.createMany({ data: { tenantId, publicId: randomId("prt") }, skipDuplicates: true });
  const { publicId } = await database.portal.findUniqueOrThrow({ where: { tenantId }, select: { publicId: true } });
  return `/portal/${publicId}`;
}

/** The origins that may frame the page at this address. Only a portal has any. */
export async function frameOriginsOf({ prisma }: Platform, address: string): Promise<string[]> {
  const publicId = /^\/portal\/(\w+)(?:\?|$)/.exec(address)?.[1];
  if (!publicId) return [];
  return (await prisma.portal.findUnique({ where: { publicId }, select: { frameOrigins: true } }))?.frameOrigins ?? [];
}

function forAudit({ logo, ...settings }: PortalSettings): object {
  return { ...settings, logo: logo && `an image with the digest ${digestOf(logo).slice(0, 12)}` };
}

export function changePortalSettings(
  { services: { prisma, clock }, scope }: Caller,
  changes: Partial<PortalSettings>,
): Promise<PortalSettings> {
  const { tenantId } = scope;
  return prisma.$transaction(async (transaction) => {
    await portalPath(transaction, tenantId);
    await transaction.$executeRaw`select from portal where tenant_id = ${tenantId} for update`;
    const before = await readSettings(transaction, tenantId);
    await transaction.portal.update({ where: { tenantId }, data: changes });
    const after = await readSettings(transaction, tenantId);
    const record = { action: "portal.updated", subject: "portal", before: forAudit(before), after: forAudit(after) };
    await recordAudit(transaction, scope, clock.now(), record);
    return after;
  });
}
