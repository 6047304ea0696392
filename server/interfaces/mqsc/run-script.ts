import { z } from "zod";
import { describeMissing } from "../../catalog/missing.ts";
import { PreviewInput, Previews } from "../../catalog/previews.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import type { CallHost } from "../../delivery/webhooks/call-endpoint.ts";
import type { Caller } from "../../engine/caller.ts";
import { invalidField, Refusal } from "../../platform/errors.ts";
import { Turn } from "../../platform/turn.ts";
import { jsonBlob } from "../api/json-blob.ts";
import type { Command } from "./command.ts";
import { controlChannel } from "./control-channel.ts";
import { defineObject } from "./define-object.ts";
import { clearQueue, deleteObject } from "./delete-object.ts";
import { displayObjects, isDisplayable } from "./display-objects.ts";
import { notReady } from "./not-ready.ts";
import { isTypeName } from "./object-types.ts";
import { parseCommand } from "./parse-command.ts";
import { readStatements } from "./read-statements.ts";
import type { CommandResult, Outcome, Report } from "./report.ts";
import { planOf, refuseOtherPlan, type ScriptPlan } from "./script-plan.ts";
import { type Edit, failure, Session } from "./session.ts";
import { Skips } from "./skips.ts";

/** A dump of 70,000 lines has about 1.5 million characters and 7,000 commands. */
const MOST_CHARACTERS = 16 * 2 ** 20;
const MOST_COMMANDS = 200_000;

export const ScriptInput = z.strictObject({
  manager: ManagerRef.shape.manager.describe("It is created if it is missing and the script defines anything."),
  script: z
    .string()
    .max(MOST_CHARACTERS, `can be at most ${MOST_CHARACTERS} characters. Split it, and run each part.`)
    .refine(
      (script) => !script.includes("\0"),
      "holds NUL characters. Save it as UTF-8, or UTF-16 with a byte order mark.",
    ),
  dryRun: z.boolean().default(false).describe("Report what would happen, and change nothing."),
  preview: PreviewInput,
});

type Handler = (command: Command, session: Session) => Edit | Promise<Edit | Outcome>;

function handlerOf({ verb, type }: Command): Handler | undefined {
  if (verb === "DISPLAY") return isDisplayable(type) ? displayObjects : undefined;
  if (!isTypeName(type)) return undefined;
  if (verb === "DEFINE" || verb === "ALTER") return (command, { manager }) => defineObject(command, manager);
  if (verb === "DELETE") return deleteObject;
  if (verb === "CLEAR") return clearQueue;
  return type === "CHANNEL" && ["START", "STOP", "PING"].includes(verb) ? controlChannel : undefined;
}

/** Up to END. What cannot be read is a result already. */
export async function readScript(script: string): Promise<(Command | CommandResult)[]> {
  const commands: (Command | CommandResult)[] = [];
  for await (const statement of readStatements(script)) {
    try {
      const command = parseCommand(statement);
      if (command.verb === "END") break;
      commands.push(command);
    } catch (error) {
      commands.push({ line: statement.line, command: "", ...failure(error) });
    }
    if (commands.length > MOST_COMMANDS) {
      throw new Refusal(
        "too_large",
        `A script can have at most ${MOST_COMMANDS} commands. Split it, and run each part.`,
      );
    }
  }
  return commands;
}

/** A script that only looks creates nothing, and a name in the wrong letter case is taken for a slip. */
async function createManager(session: Session, commands: (Command | CommandResult)[]): Promise<boolean> {
  const { manager: name, caller } = session;
  if (caller.catalog.find("manager", name)) return false;
  const [first] = commands;
  if (!first) throw invalidField("script", "holds no commands");
  if (!("verb" in first) && !commands.some((it) => "verb" in it))
    throw new Refusal("invalid_request", `No command can be read. Line ${first.line}: ${first.message}`, {
      field: "script",
    });
  const defines = commands.some((it) => "verb" in it && (it.verb === "DEFINE" || it.verb === "ALTER"));
  if (!defines || caller.catalog.all("manager").some((it) => it.name.toLowerCase() === name.toLowerCase())) {
    throw new Refusal("not_found", describeMissing(caller.catalog, "manager", { name }), { field: "manager" });
  }
  await session.createManager();
  return true;
}

async function runCommand(command: Command, session: Session, skips: Skips): Promise<void> {
  const handler = handlerOf(command);
  if (skips.skips(command, handler !== undefined) || !handler) return;
  let step: Edit | Outcome;
  try {
    step = await handler(command, session);
    if (command.verb === "DEFINE" || command.verb === "ALTER") skips.noteAttributes(command);
  } catch (error) {
    step = failure(error);
  }
  await session.record(command, step);
}

async function play(
  session: Session,
  commands: (Command | CommandResult)[],
): Promise<{ managerCreated: boolean; skips: Skips }> {
  const managerCreated = await createManager(session, commands);
  const skips = new Skips();
  const turn = new Turn();
  for (const command of commands) {
    if ("verb" in command) await runCommand(command, session, skips);
    else session.results.push(command);
    if (turn.isOver) await turn.next();
  }
  await session.settled();
  return { managerCreated, skips };
}

/** Gives a `Report` as JSON. */
export async function runScript(
  caller: Caller<CallHost>,
  { manager, script, dryRun, preview }: z.infer<typeof ScriptInput>,
): Promise<Blob> {
  const previews = new Previews<ScriptPlan>(caller, "mqsc", manager, script);
  const shown = previews.open(preview);
  const commands = await readScript(script);
  if (shown) {
    const rehearsal = await Session.open(caller, manager, true);
    const { managerCreated } = await play(rehearsal, commands);
    await refuseOtherPlan(rehearsal, managerCreated, shown);
  }
  const session = await Session.open(caller, manager, dryRun);
  session.shown = shown?.marks;
  const { managerCreated, skips } = await play(session, commands);
  const unready = await notReady(caller, await session.settled(), manager);
  const { results, discarded } = session;
  const failed = results.filter(({ outcome }) => outcome === "failed").length;
  const report: Report = {
    ...{ manager, managerCreated, dryRun, failed, discarded, results },
    commands: commands.length,
    succeeded: results.length - failed,
    skipped: commands.length - results.length,
    skippedCommands: skips.commands.counts(),
    skippedAttributes: skips.attributes.counts(),
    notReady: [...unready, ...skips.notReady()],
    preview: dryRun ? previews.seal(await planOf(session, managerCreated)) : undefined,
  };
  return jsonBlob(report, 3);
}
