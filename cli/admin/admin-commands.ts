import type { Command } from "commander";
import { addOperatingCommands } from "./operating-commands.ts";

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

  command("add-member <tenant> <email>", "print a link with which somebody joins a tenant")
    .option("--role <role>", "owner, admin, developer or viewer", "developer")
    .option("--password-stdin", "add them at once; a new account gets the password on standard input")
    .action(async (tenant: string, email: string, options: AdminOptions & { role: string }) =>
      (await import("./add-member.ts")).addMemberCommand(tenant, email, options),
    );

  command("reset-password <email>", "print a link with which somebody chooses a new password")
    .option("--remove-two-factor", "also turn off their two-factor authentication")
    .action(async (email: string, options: AdminOptions) =>
      (await import("./reset-password.ts")).resetPasswordCommand(email, options),
    );

  command("stop-requiring-sso <tenant>", "let a tenant's members in without its single sign-on").action(
    async (tenant: string, options: AdminOptions) =>
      (await import("./stop-requiring-sso.ts")).stopRequiringSsoCommand(tenant, options),
  );

  command("set-operator <email>", "let an account see and manage every tenant")
    .option("--remove", "take that away instead")
    .action(async (email: string, options: AdminOptions & { remove?: boolean }) =>
      (await import("./set-operator.ts")).setOperatorCommand(email, !options.remove, options),
    );

  command("allow-networks <tenant> [ranges...]", "open private networks to one tenant, and list those that it has")
    .option("--remove", "close them instead")
    .action(async (tenant: string, ranges: string[], options: AdminOptions) =>
      (await import("./allow-networks.ts")).allowNetworksCommand(tenant, ranges, options),
    );

  addOperatingCommands(command);
}
