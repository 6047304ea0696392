import type { Platform } from "../../platform/platform.ts";
import { countAttempt, forgetAttempts, type Limit, networkOf, wasAttempted } from "./limit-attempts.ts";

const signInAs = (email: string): string => `sign-in as ${email}`;
const resetFrom = (email: string, address: string): string[] => [`password reset of ${email}`, networkOf(address)];

/**
 * The tightest limit is for one account from one address, so that a stranger cannot cheaply lock its owner out.
 * At an address where the password has just been reset it is the only one, since other people can use up the others.
 */
export async function signInLimits(platform: Platform, address: string, email: string | undefined): Promise<Limit[]> {
  const network = networkOf(address);
  const fromNetwork: Limit = [`sign-in from ${network}`, 100];
  if (email === undefined) return [fromNetwork];
  const tightest: Limit = [[signInAs(email), network], 10];
  if (await wasAttempted(platform, resetFrom(email, address))) return [tightest];
  return [fromNetwork, tightest, [signInAs(email), 50]];
}

/** After a reset: guesses at the old password say nothing about the new one. */
export async function liftSignInLimits(platform: Platform, address: string, email: string): Promise<void> {
  await forgetAttempts(platform, signInAs(email));
  await countAttempt(platform, resetFrom(email, address));
}
