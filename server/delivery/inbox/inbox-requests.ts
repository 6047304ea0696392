import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import type { Platform } from "../../platform/platform.ts";

/** Clean-ups run every five minutes, so no request's body is stored for as long as an hour. */
const KEPT_MS = 50 * 60_000;

export const InboxRequest = z.object({
  number: z.int().describe("Counted from 1, since the inbox was made or cleared."),
  at: Time,
  status: z.int().describe("What the inbox answered."),
  method: z.string(),
  path: z.string(),
  headers: z.record(z.string(), z.string()),
  size: z.int(),
  bodyBase64: z.string().describe("The first 64 KiB."),
  truncated: z.boolean(),
});

/** Newest first. */
export async function inboxRequests(
  { prisma, clock }: Platform,
  { tenantId, id, createdVersion }: Definition<"endpoint">,
): Promise<z.infer<typeof InboxRequest>[]> {
  const rows = await prisma.inboxRequest.findMany({
    where: { tenantId, endpointId: id, createdVersion, at: { gt: clock.now() - KEPT_MS } },
    orderBy: { number: "desc" },
  });
  return rows.map(({ number, at, status, method, path, headers, size, body }) => ({
    ...{ number, at: isoTime(at), status, method, path, headers: headers as Record<string, string>, size },
    bodyBase64: Buffer.from(body).toString("base64"),
    truncated: body.length < size,
  }));
}

export async function clearInbox({ prisma }: Platform, { tenantId, id }: Definition<"endpoint">): Promise<void> {
  const where = { tenantId, endpointId: id };
  await prisma.$transaction([prisma.inbox.deleteMany({ where }), prisma.inboxRequest.deleteMany({ where })]);
}

export async function forgetInboxRequests({ prisma, clock }: Platform): Promise<void> {
  await prisma.inboxRequest.deleteMany({ where: { at: { lte: clock.now() - KEPT_MS } } });
}
