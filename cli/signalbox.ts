import { Command, CommanderError } from "commander";
import { EXIT_CODES_HELP, exitCodeOf } from "./exit-codes.ts";
import { addListenCommand } from "./listen/listen-command.ts";
import { addMessageCommands } from "./messages/message-commands.ts";
import { addMonitorCommand } from "./monitor/monitor-command.ts";
import { addObjectCommands } from "./objects/object-commands.ts";
import { addOutboxCommands } from "./outbox/outbox-commands.ts";
import { tell } from "./output/print.ts";
import { addScriptCommands } from "./scripts/script-commands.ts";
import { addServerCommands } from "./server-commands.ts";

const ENVIRONMENT_HELP = `Environment:
  SIGNALBOX_URL    the server (default: http://127.0.0.1:3000)
  SIGNALBOX_TOKEN  an API token`;

const program = new Command("signalbox")
  .description("Message queues, triggers and rules, with webhooks and a timeline")
  .addHelpText("after", `\n${ENVIRONMENT_HELP}\n\n${EXIT_CODES_HELP}`)
  .exitOverride();
addServerCommands(program.commandsGroup("The server:"));
addMessageCommands(program.commandsGroup("Messages:"));
addOutboxCommands(program);
addObjectCommands(program.commandsGroup("Objects:"));
addScriptCommands(program.commandsGroup("Scripts and files:"));
addListenCommand(program.commandsGroup("On your own machine:"));
addMonitorCommand(program);

// A reader such as `head` may leave early. The write that fails says so, and stops the command before it acks.
process.stdout.on("error", () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  const said = error instanceof CommanderError || (error as NodeJS.ErrnoException).code === "EPIPE";
  if (!said) tell(error instanceof Error ? error.message : `${error}`);
  process.exitCode = exitCodeOf(error);
}
