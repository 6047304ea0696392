import { z } from "zod";
import { isoTime, Time } from "../../platform/clock.ts";
import type { Platform } from "../../platform/platform.ts";
import { schemaOf, schemasFor } from "../../platform/postgres/schema.ts";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const KEPT_MS = 30 * DAY_MS;

export const DiskUse = z.object({
  bytes: z.number(),
  parts: z.object({ messages: z.number(), history: z.number(), waiting: z.number(), other: z.number() }),
  lastDayBytes: z.number().nullable().describe("The change in a day. Null until there is a sample of a day ago."),
  samples: z.array(z.object({ at: Time, bytes: z.number() })).describe("Hourly, for 30 days, and now."),
});
type DiskUse = z.infer<typeof DiskUse>;

const PART_OF_TABLE: Record<string, keyof DiskUse["parts"]> = {
  message: "messages",
  event: "history",
  delivery: "waiting",
};

/** The sizes of files, with indexes, and with the room that deleted rows have left for new ones. */
async function measure({ pool }: Platform): Promise<Pick<DiskUse, "bytes" | "parts">> {
  const { rows } = await pool.query<{ name: string; bytes: number }>(
    `select relname as name, coalesce(pg_total_relation_size(c.oid), 0) as bytes
     from pg_class c join pg_namespace n on n.oid = relnamespace where nspname = any($1) and relkind = 'r'`,
    [schemasFor(await schemaOf(pool))],
  );
  const parts = { messages: 0, history: 0, waiting: 0, other: 0 };
  for (const { name, bytes } of rows) parts[PART_OF_TABLE[name] ?? "other"] += bytes;
  return { parts, bytes: Object.values(parts).reduce((sum, bytes) => sum + bytes) };
}

/** Keeps the last sample of each hour. */
export async function sampleDiskUse(platform: Platform): Promise<void> {
  const { prisma, clock } = platform;
  const [at, { bytes }] = [Math.floor(clock.now()), await measure(platform)];
  await prisma.$transaction([
    prisma.diskSample.deleteMany({
      where: { OR: [{ at: { gte: at - (at % HOUR_MS) } }, { at: { lt: at - KEPT_MS } }] },
    }),
    prisma.diskSample.create({ data: { at, bytes } }),
  ]);
}

export async function readDiskUse(platform: Platform): Promise<DiskUse> {
  const [now, current] = [platform.clock.now(), await measure(platform)];
  const { rows } = await platform.pool.query<{ at: number; bytes: number }>(
    "select at, bytes from disk_sample order by at",
  );
  const dayAgo = rows.findLast(({ at }) => at <= now - DAY_MS && at > now - DAY_MS - 2 * HOUR_MS);
  return {
    ...current,
    lastDayBytes: dayAgo ? current.bytes - dayAgo.bytes : null,
    samples: [...rows, { at: now, bytes: current.bytes }].map(({ at, bytes }) => ({ at: isoTime(at), bytes })),
  };
}
