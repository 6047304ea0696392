import type { Command } from "commander";

export function addListenCommand(program: Command): void {
  program
    .command("listen")
    .description("deliver an endpoint's signed webhooks to this machine")
    .argument("[endpoint]", "made if it does not exist", "local")
    .option("--forward <url>", "where to deliver them, such as http://localhost:4000/webhooks")
    .option("--take-over", "divert an endpoint that delivers to its own URL")
    .option("--stop", "let the endpoint deliver to its own URL again")
    .option("--json", "print a line of JSON for each delivery")
    .action(async (endpoint: string, options: object) => (await import("./listen.ts")).listen(endpoint, options));
}
