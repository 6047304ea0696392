import type { Command } from "commander";

export interface AdminOptions {
  dataDir?: string;
  json?: boolean;
}

/** The operator's commands. They work on the database itself, whether or not a server is running. */
export function addAdminCommands(program: Command): void {
  const admin = program.command("admin").description("operate the installation, through its database");
  const command = (usage: string, description: string): Command =>
    admin
      .command(usage)
      .description(description)
      .option("--data-dir <dir>", "the installation's data directory")
      .option("--json", "print JSON");

  command("create-tenant <name>", "make a tenant, and print an API token for it").action(
    async (name: string, options: AdminOptions) =>
      (await import("./create-tenant.ts")).createTenantCommand(name, options),
  );
}
