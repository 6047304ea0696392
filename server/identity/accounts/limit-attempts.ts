import { createHmac } from "node:crypto";
import ipaddr from "ipaddr.js";
import { Refusal } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";
import { deriveKey } from "../../platform/secrets.ts";

const WINDOW_MS = 15 * 60_000;

/** One subscriber holds a whole IPv6 /64. */
export function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return address;
  const parsed = ipaddr.process(address);
  return parsed.toByteArray().slice(0, 8).join(".");
}

/**
 * Counts an attempt against each limit in turn, in every process alike, and refuses at the first that is used up.
 * It counts beforehand, so that attempts made side by side gain nothing. Call the result to give the attempt back.
 */
export async function limitAttempts(
  { prisma, clock, config }: Platform,
  limits: [subject: string, most: number][],
): Promise<() => Promise<void>> {
  const now = new Date(clock.now());
  const counted: string[] = [];
  for (const [subject, most] of limits) {
    // Keyed, because people sometimes type their password where the address belongs.
    const key = createHmac("sha256", deriveKey(config.secret, "attempts")).update(subject).digest("base64url");
    await prisma.attemptCount.deleteMany({ where: { key, resetsAt: { lte: now } } });
    const { count, resetsAt } = await prisma.attemptCount.upsert({
      where: { key },
      create: { key, count: 1, resetsAt: new Date(now.getTime() + WINDOW_MS) },
      update: { count: { increment: 1 } },
    });
    if (count > most) {
      const retryAfterSeconds = Math.ceil((resetsAt.getTime() - now.getTime()) / 1000);
      const wait = `Try again in ${Math.ceil(retryAfterSeconds / 60)} minute(s).`;
      throw new Refusal("rate_limited", `There have been too many attempts. ${wait}`, { retryAfterSeconds });
    }
    counted.push(key);
  }
  return async () => {
    for (const key of counted)
      await prisma.attemptCount.updateMany({ where: { key }, data: { count: { decrement: 1 } } });
  };
}
