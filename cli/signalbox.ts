import { Command } from "commander";
import { addAdminCommands } from "./admin/admin-commands.ts";
import { addStartCommand } from "./start-command.ts";

const program = new Command("signalbox").description(
  "Message queues, triggers and rules, with webhooks and a timeline",
);
addStartCommand(program);
addAdminCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
