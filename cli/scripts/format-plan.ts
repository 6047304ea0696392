import { counted } from "../../common/counted.ts";
import type { Plan } from "../../server/interfaces/configuration/rehearse-file.ts";
import { previewLines } from "./format-preview.ts";

const SIGNS = { create: "+", update: "~", delete: "-" };

function changeLines({ action, kind, name, manager, fields, messages }: Plan["changes"][number]): string[] {
  const where = manager && manager !== "main" ? `@${manager}` : "";
  const lost = messages > 0 ? ` (holds ${counted(messages, "message")}, which only --purge discards)` : "";
  const details = fields.map(({ field, before, after }) =>
    before === null ? `${field}: ${after ?? "changed"}` : `${field}: ${before} -> ${after ?? "removed"}`,
  );
  return [`${SIGNS[action]} ${kind} ${name}${where}${lost}`, ...details.map((detail) => `    ${detail}`)];
}

export function formatPlan({ changes, notes, warnings, unlisted, applied, preview }: Plan): string {
  const count = (action: string): number => changes.filter((change) => change.action === action).length;
  const totals = applied
    ? `Created ${count("create")}, updated ${count("update")}, deleted ${count("delete")}.`
    : `${count("create")} to create, ${count("update")} to update, ${count("delete")} to delete.`;
  return [
    ...changes.flatMap(changeLines),
    changes.length > 0 ? totals : "No changes.",
    ...(unlisted > 0 ? [`The file leaves out ${counted(unlisted, "object")}, which --prune deletes.`] : []),
    ...notes,
    ...warnings.map(
      ({ line, kind, name, field, message }) => `Warning: line ${line}, ${kind} ${name}: ${field}: ${message}`,
    ),
    ...(changes.length > 0 ? previewLines("apply", preview) : []),
  ].join("\n");
}
