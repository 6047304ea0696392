import { createHash } from "node:crypto";
import { outdated } from "../../catalog/previews.ts";
import { Turn } from "../../platform/turn.ts";
import { type Marks, marksOf, refuseArrivals } from "../configuration/discard-messages.ts";
import type { Session } from "./session.ts";

/** What a script's dry run showed. */
export interface ScriptPlan {
  /** A digest of what each command would do. */
  results: string;
  marks: Marks;
}

/** What DISPLAY finds, and the wording of a result, change with every message and are no part of the plan. */
export async function planOf({ results, cleared }: Session, managerCreated: boolean): Promise<ScriptPlan> {
  const hash = createHash("sha256").update(String(managerCreated));
  const turn = new Turn();
  for (const { line, command, outcome, changes } of results) {
    if (!command.startsWith("DISPLAY ")) hash.update(JSON.stringify([line, outcome, changes]));
    if (turn.isOver) await turn.next();
  }
  return { results: hash.digest("base64url"), marks: marksOf([...cleared.values()]) };
}

/** `rehearsal` is a dry run that has just ended. */
export async function refuseOtherPlan(rehearsal: Session, managerCreated: boolean, shown: ScriptPlan): Promise<void> {
  const { results } = await planOf(rehearsal, managerCreated);
  if (results !== shown.results) throw outdated("What the script would do is different");
  refuseArrivals([...rehearsal.cleared.values()], shown.marks);
}
