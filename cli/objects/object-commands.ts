import type { Command } from "commander";
import { nouns } from "./nouns.ts";

export function addObjectCommands(program: Command): void {
  for (const [name, noun] of Object.entries(nouns)) {
    const command = program
      .command(name)
      .description(noun.description)
      .allowUnknownOption()
      .allowExcessArguments()
      .helpOption(false)
      .addHelpText("after", `\nFor its commands, run: signalbox ${name} --help`)
      .action(async () => (await import("./run-object-command.ts")).runObjectCommand(name, noun, command.args));
    if (noun.group !== name) command.alias(noun.group);
  }
}
