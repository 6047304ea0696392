import { createHmac } from "node:crypto";
import ipaddr from "ipaddr.js";
import { Refusal } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";
import { deriveKey } from "../../platform/secrets.ts";

const WINDOW_MS = 15 * 60_000;

/**
 * What is counted. A list goes from the general to the particular, such as account and then network, so that
 * `forgetAttempts` can end all the counts that begin alike.
 */
type Subject = string | string[];
export type Limit = [subject: Subject, most: number, windowMs?: number];

/**
 * The part of an IP address that limits go by: all of an IPv4 address, or the /64 of an IPv6 one, since one subscriber
 * holds a whole /64.
 */
export function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return address;
  const parsed = ipaddr.process(address);
  return parsed.toByteArray().slice(0, 8).join(".");
}

/** A keyed digest, because people sometimes type their password where the address belongs. */
function keyOf({ config }: Platform, subject: Subject): string {
  const secret = deriveKey(config.keyring.first, "attempts");
  return [subject]
    .flat()
    .map((part) => createHmac("sha256", secret).update(part).digest("base64url"))
    .join(".");
}

/** Counts one more in the subject's current window, by default a quarter of an hour, in every process alike. */
export async function countAttempt(
  platform: Platform,
  subject: Subject,
  windowMs = WINDOW_MS,
): Promise<{ count: number; resetsAt: Date }> {
  const { prisma, clock } = platform;
  const key = keyOf(platform, subject);
  const now = clock.now();
  await prisma.attemptCount.deleteMany({ where: { key, resetsAt: { lte: new Date(now) } } });
  return prisma.attemptCount.upsert({
    where: { key },
    create: { key, count: 1, resetsAt: new Date(now + windowMs) },
    update: { count: { increment: 1 } },
  });
}

export async function wasAttempted(platform: Platform, subject: Subject): Promise<boolean> {
  const where = { key: keyOf(platform, subject), resetsAt: { gt: new Date(platform.clock.now()) } };
  return (await platform.prisma.attemptCount.count({ where })) > 0;
}

/** Ends the count of the subject, and of every subject that begins with it. */
export async function forgetAttempts(platform: Platform, subject: Subject): Promise<void> {
  await platform.prisma.attemptCount.deleteMany({ where: { key: { startsWith: keyOf(platform, subject) } } });
}

export function tooManyAttempts(waitMs: number, field?: string): Refusal {
  const retryAfterSeconds = Math.ceil(waitMs / 1000);
  const wait = `Try again in ${Math.ceil(retryAfterSeconds / 60)} minute(s).`;
  return new Refusal("rate_limited", `There have been too many attempts. ${wait}`, { retryAfterSeconds, field });
}

/**
 * Counts an attempt against each limit in turn, and refuses at the first that is used up. It counts beforehand, so that
 * attempts made side by side gain nothing. Call the result to give the attempt back.
 */
export async function limitAttempts(
  platform: Platform,
  limits: Limit[],
  refusal: (waitMs: number) => Refusal = tooManyAttempts,
): Promise<() => Promise<void>> {
  // With the end of each window, so that an attempt is never given back to a later one.
  const counted: { key: string; resetsAt: Date }[] = [];
  const giveBack = async (): Promise<void> => {
    for (const where of counted)
      await platform.prisma.attemptCount.updateMany({ where, data: { count: { decrement: 1 } } });
  };
  for (const [subject, most, windowMs] of limits) {
    const { count, resetsAt } = await countAttempt(platform, subject, windowMs);
    counted.push({ key: keyOf(platform, subject), resetsAt });
    if (count > most) {
      // A refused attempt is not counted. Otherwise one person who is locked out could use up the limit of their whole
      // office.
      await giveBack();
      throw refusal(resetsAt.getTime() - platform.clock.now());
    }
  }
  return giveBack;
}
