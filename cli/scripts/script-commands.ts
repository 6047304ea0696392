import type { Command } from "commander";
import { SignalboxError } from "../../client/index.ts";
import { namedVariables } from "../../common/named-variables.ts";
import type { Plan } from "../../server/interfaces/configuration/rehearse-file.ts";
import { connect } from "../connect.ts";
import { printJson, printText, tell, write } from "../output/print.ts";
import { formatPlan } from "./format-plan.ts";
import { formatReport } from "./format-report.ts";
import { readScript } from "./read-script.ts";

/** As IBM's runmqsc has them. */
const SOME_FAILED = 10;
const COULD_NOT_RUN = 20;
/** Apart from the codes of failures, so that a script can tell drift from a fault. */
const DIFFERS = 5;

interface Options {
  json?: boolean;
  dryRun?: boolean;
  prune?: boolean;
  purge?: boolean;
  preview?: string;
  exitCode?: boolean;
  schema?: boolean;
}

function print<T>(answer: T, format: (answer: T) => string, { json }: Options): Promise<void> {
  return json ? printJson(answer) : printText(format(answer));
}

/** For `catch`. A plan that has changed is still a failure, and the new one is printed before it. */
function showingNewPlan(show: () => Promise<void>): (error: unknown) => Promise<never> {
  return async (error) => {
    if (error instanceof SignalboxError && error.code === "conflict" && error.problem.field === "preview") await show();
    throw error;
  };
}

async function runMqsc(manager: string, file: string | undefined, options: Options): Promise<void> {
  try {
    const { api } = connect();
    const { dryRun, preview } = options;
    const input = { manager, script: await readScript(file) };
    const report = await api.mqsc.run
      .mutate({ ...input, dryRun, preview })
      .catch(
        showingNewPlan(async () => print(await api.mqsc.run.mutate({ ...input, dryRun: true }), formatReport, options)),
      );
    await print(report, formatReport, options);
    if (report.failed > 0) process.exitCode = SOME_FAILED;
  } catch (error) {
    tell((error as Error).message);
    process.exitCode = COULD_NOT_RUN;
  }
}

async function sendFile(procedure: "diff" | "apply", path: string, options: Options): Promise<Plan> {
  const { diff, import: apply } = connect().api.configuration;
  const file = await readScript(path);
  const input = { file, env: namedVariables(file, process.env), prune: options.prune };
  const { purge, preview } = options;
  const plan = await (procedure === "diff"
    ? diff.mutate(input)
    : apply
        .mutate({ ...input, purge, preview })
        .catch(showingNewPlan(async () => print(await diff.mutate(input), formatPlan, options))));
  await print(plan, formatPlan, options);
  return plan;
}

export function addScriptCommands(program: Command): void {
  program
    .command("mqsc")
    .description("run an IBM MQ script; exits with 0, 10 if some commands failed, or 20 if it could not run")
    .argument("<manager>", "the manager to run it on, which is created if need be")
    .argument("[file]", "the script (default: standard input)")
    .option("--dry-run", "report what would happen, and change nothing")
    .option("--preview <text>", "from a dry run: do nothing unless the script would still do what that showed")
    .option("--json", "print the report as JSON")
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : COULD_NOT_RUN))
    .action(runMqsc);

  program
    .command("export")
    .description("print the tenant's settings as one YAML file, without signing secrets or credentials")
    .option("--schema", "print the file's JSON Schema instead")
    .action(async ({ schema }: Options) => {
      const { configuration } = connect().api;
      if (schema) await printText(JSON.stringify(await configuration.schema.query({}), null, 2));
      else await write((await configuration.export.query({})).file);
    });

  program
    .command("diff")
    .description("show what applying a YAML file would change")
    .argument("<file>", "the file, or - for standard input")
    .option("--prune", "also show what is not in the file, as deletions")
    .option("--exit-code", `exit with ${DIFFERS} if there are changes`)
    .option("--json", "print the changes as JSON")
    .action(async (path: string, options: Options) => {
      const { changes } = await sendFile("diff", path, options);
      if (options.exitCode && changes.length > 0) process.exitCode = DIFFERS;
    });

  program
    .command("apply")
    .description("make the tenant's settings match a YAML file, all or nothing, with secrets from the environment")
    .argument("<file>", "the file, or - for standard input")
    .option("--prune", "delete what is not in the file")
    .option("--purge", "discard the messages of queues that are deleted or change their type")
    .option("--preview <text>", "from diff: do nothing unless the file would still do what that showed")
    .option("--json", "print the changes as JSON")
    .action(async (path: string, options: Options) => void (await sendFile("apply", path, options)));
}
