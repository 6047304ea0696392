import type { Command } from "commander";
import type { MonitorOptions } from "./monitor-settings.ts";

export function addMonitorCommand(program: Command): void {
  program
    .command("monitor")
    .description("start the programs that triggering and command actions ask for, on this machine")
    .argument("<queue>", "the initiation queue")
    .option("--allow <program...>", "a program that may be started; no other is")
    .option("--manager <name>", "the queue's manager (default: main)")
    .option("--config <file>", "a YAML or JSON file with any of these options")
    .option("--concurrency <count>", "how many programs run at once (default: 10)")
    .option("--timeout <seconds>", "end any program that runs longer")
    .option("--lease <seconds>", "how soon another monitor takes over if this one dies (default: 60)")
    .option("--grace <seconds>", "how long programs may go on after a signal to stop (default: 30)")
    .option("--powershell <program>", "on Windows, what runs .ps1 programs (default: Windows PowerShell)")
    .action(async (queue: string, options: MonitorOptions) => {
      const { runMonitor } = await import("./run-monitor.ts");
      await runMonitor(queue, options);
    });
}
