import { setTimeout } from "node:timers/promises";
import { SECRET_CHECK_MS } from "../../platform/follow-secret.ts";
import { fingerprintOf } from "../../platform/keyring.ts";
import type { Platform } from "../../platform/platform.ts";
import { Vault } from "../../platform/secrets.ts";
import { closeDemoAccount } from "./demo-account.ts";
import { sealAnew } from "./seal-anew.ts";

const SHORTEST_SECRET = 32;
/** By then every process has changed over, and has written what it had encrypted before. */
const SETTLE_MS = SECRET_CHECK_MS + 1000;

async function refuseUnfit({ config, notices }: Platform, next: string): Promise<void> {
  if (config.keyring.earlier.includes(next))
    throw new Error("SIGNALBOX_SECRET is a secret that has been replaced before. Choose a new one.");
  if (next.length < SHORTEST_SECRET)
    throw new Error(`The new SIGNALBOX_SECRET needs at least ${SHORTEST_SECRET} characters: openssl rand -hex 32`);
  const { size } = (await notices.liveProcesses()).difference(await notices.liveProcesses(next));
  if (size > 0)
    throw new Error(
      `Nothing was changed, since the new secret is missing in ${size} of the running processes. First restart every process with SIGNALBOX_SECRET and SIGNALBOX_PREVIOUS_SECRET.`,
    );
}

/** One row changes, and from then on the new secret opens everything, since it opens the earlier ones. */
async function changeOver({ config, prisma, vault }: Platform, next: string): Promise<void> {
  const { current, earlier } = config.keyring;
  await prisma.secretCheck.updateMany({
    where: { fingerprint: fingerprintOf(current) },
    data: { fingerprint: fingerprintOf(next), earlier: new Vault([next]).seal([...earlier, current]) },
  });
  const { fingerprint } = await prisma.secretCheck.findFirstOrThrow();
  if (fingerprint !== fingerprintOf(next)) throw new Error("Somebody has just rotated the secret to another one.");
  vault.sealWith(next);
}

/** It can be interrupted anywhere and run again. Gives the number of values that it has encrypted anew. */
export async function rotateSecret(
  platform: Platform,
  next: string,
  changedOver: () => Promise<void>,
): Promise<number> {
  const { config, notices } = platform;
  if (next !== config.keyring.current) {
    await refuseUnfit(platform, next);
    await changeOver(platform, next);
  } else if (config.keyring.earlier.length === 0) {
    throw new Error("Give the new secret as SIGNALBOX_SECRET, and the one in use as SIGNALBOX_PREVIOUS_SECRET.");
  }
  notices.publish("secret", []);
  await changedOver();
  await closeDemoAccount(platform);
  const settled = setTimeout((await notices.liveProcesses()).size > 0 ? SETTLE_MS : 0);
  let count = await sealAnew(platform);
  await settled;
  count += await sealAnew(platform);
  return count;
}
