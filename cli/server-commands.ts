import type { Command } from "commander";
import { addAdminCommands } from "./admin/admin-commands.ts";
import { addStartCommand } from "./start-command.ts";

/** The commands that need the server's code. The package signalbox-cli has without-server.ts in this file's place. */
export function addServerCommands(program: Command): void {
  addStartCommand(program);
  addAdminCommands(program);
}
