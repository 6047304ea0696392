import type { Command } from "commander";
import type { AdminOptions } from "./admin-commands.ts";

/** `command` adds one admin command, with the options that they all have. */
export function addOperatingCommands(command: (usage: string, description: string) => Command): void {
  command("check", "recount every queue from its messages; exit 1 on a fault").action(async (options: AdminOptions) =>
    (await import("./check.ts")).checkCommand(options),
  );

  command("rotate-secret", "replace SIGNALBOX_PREVIOUS_SECRET with SIGNALBOX_SECRET, also while servers run").action(
    async (options: AdminOptions) => (await import("./rotate-secret.ts")).rotateSecretCommand(options),
  );

  command("backup <file>", "write the database and the secret to one file, also while servers run").action(
    async (file: string, options: AdminOptions) => (await import("./backup.ts")).backupCommand(file, options),
  );

  command("restore <file>", "restore a backup into an empty data directory").action(
    async (file: string, options: AdminOptions) => (await import("./restore.ts")).restoreCommand(file, options),
  );
}
