import { type Command, InvalidArgumentError, Option } from "commander";
import type { StartOptions } from "./start.ts";

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("It must be a number up to 65535.");
  return Number(text);
}

function parseProcesses(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number, 1 or more.");
  return Number(text);
}

export function addStartCommand(program: Command): void {
  program
    .command("start")
    .description("run the server, on DATABASE_URL or else on a private PostgreSQL")
    .addOption(new Option("--port <number>", "the port to listen on").default(3000).env("PORT").argParser(parsePort))
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--data-dir <dir>", "where the secret and the private PostgreSQL are kept")
    .addOption(new Option("--role <role>", "what the server does").choices(["all", "web", "worker"]).default("all"))
    .addOption(
      new Option("--processes <count>", "how many processes share the port (default: one for every two cores)")
        .env("SIGNALBOX_PROCESSES")
        .argParser(parseProcesses),
    )
    .option("--demo", 'add the tenant "demo", with three managers and live traffic')
    .action(async (options: StartOptions) => {
      // Loaded only here, so that the tenant commands start without the server.
      (await import("./processes/tune-heap.ts")).tuneHeap();
      await (await import("./start.ts")).start(options);
    });
}
