import { readFile } from "node:fs/promises";
import type { SettingsHost } from "../../server/catalog/change-settings.ts";
import { createSettingsHost } from "../../server/engine/engine.ts";
import { systemClock } from "../../server/platform/clock.ts";
import { readConfig } from "../../server/platform/config.ts";
import { closePlatform, createPlatform } from "../../server/platform/platform.ts";
import type { OpenInstallation } from "../open-database.ts";
import { openInstallation } from "../open-installation.ts";
import type { AdminOptions } from "./admin-commands.ts";

export async function withInstallation<T>(
  { dataDir }: AdminOptions,
  work: (host: SettingsHost, installation: OpenInstallation) => Promise<T>,
): Promise<T> {
  await using installation = await openInstallation(dataDir);
  // A server that has never run will start at its default address.
  const localUrl = await readFile(installation.urlFile, "utf8").catch(() => "http://127.0.0.1:3000");
  const config = readConfig({ ...installation, role: "web", localUrl }, process.env);
  const platform = createPlatform(config, systemClock, new AbortController().signal);
  try {
    return await work(createSettingsHost(platform), installation);
  } finally {
    await platform.activity.idle();
    await closePlatform(platform);
  }
}
