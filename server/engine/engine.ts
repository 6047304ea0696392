import type { PgBoss } from "pg-boss";
import type { SettingsHost } from "../catalog/change-settings.ts";
import type { Committer } from "./commit/committer.ts";
import type { Allowance } from "./messages/allowance.ts";

/** What an operation on messages needs. */
export interface Engine extends SettingsHost {
  committer: Committer;
  allowance: Allowance;
  boss: PgBoss;
}
