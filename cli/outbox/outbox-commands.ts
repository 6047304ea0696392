import { type Command, Option } from "commander";
import type { OutboxOptions } from "./run-outbox.ts";

/** Loaded only when needed, since no other tenant command uses PostgreSQL's driver. */
const load = (): Promise<typeof import("./run-outbox.ts")> => import("./run-outbox.ts");

export function addOutboxCommands(program: Command): void {
  const outbox = program.command("outbox").description("put messages in your own database's transactions");
  const command = (name: string, description: string): Command =>
    outbox
      .command(name)
      .description(description)
      .addOption(
        new Option("--database-url <url>", "your application's PostgreSQL database").env(
          "SIGNALBOX_OUTBOX_DATABASE_URL",
        ),
      );

  command("install", "make the table signalbox_outbox, unless it exists")
    .option("--print", "only print the SQL, for your own migrations")
    .action(async (options: OutboxOptions) => (await load()).runInstall(options));
  command("relay", "put each committed row once, and delete it").action(async (options: OutboxOptions) =>
    (await load()).runRelay(options),
  );
  command("status", "show the backlog, its age, and the rows that are set aside")
    .option("--json", "print JSON")
    .action(async (options: OutboxOptions) => (await load()).runStatus(options));
  command("retry", "send rows that are set aside again")
    .argument("[id...]", "which rows (default: all)")
    .action(async (ids: string[], options: OutboxOptions) => (await load()).runRetry(ids, options));
}
