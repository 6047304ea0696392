import type { PgBoss } from "pg-boss";
import { Catalogs } from "../catalog/catalogs.ts";
import type { SettingsHost } from "../catalog/change-settings.ts";
import type { Platform } from "../platform/platform.ts";
import type { Committer } from "./commit/committer.ts";
import type { Allowance } from "./messages/allowance.ts";
import { queueStateFollower } from "./queues/follow-settings.ts";
import { followSchedules } from "./schedules/follow-schedules.ts";

/** What an operation on messages needs. */
export interface Engine extends SettingsHost {
  committer: Committer;
  allowance: Allowance;
  boss: PgBoss;
}

/** What a change of settings needs, for a server or for a command that runs without one. */
export function createSettingsHost(platform: Platform): SettingsHost {
  // Queues are locked before schedules, as in a commit.
  const settingsFollowers = [queueStateFollower(platform), followSchedules];
  return { ...platform, catalogs: new Catalogs(platform), settingsFollowers };
}
