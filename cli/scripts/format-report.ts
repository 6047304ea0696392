import { counted } from "../../common/counted.ts";
import type { CommandResult, Report } from "../../server/interfaces/mqsc/report.ts";
import { previewLines } from "./format-preview.ts";

function resultLines({ line, command, outcome, message, objects = [], changes = [] }: CommandResult): string[] {
  const said = outcome === "failed" ? `FAILED. ${message}` : (message ?? outcome);
  const shown = objects.map((object) => Object.entries(object).map(([keyword, value]) => `${keyword}(${value})`));
  return [
    [`Line ${line}`, command, said].filter(Boolean).join(": "),
    ...changes.map(({ setting, before, after }) => `  ${setting}: ${before || "blank"} -> ${after || "blank"}`),
    ...shown.map((words) => `  ${words.join(" ")}`),
  ];
}

function countLines(title: string, counts: Report["skippedCommands"]): string[] {
  if (counts.length === 0) return [];
  return [
    "",
    `${title}, which have no meaning here:`,
    ...counts.map((it) => `${String(it.count).padStart(8)}  ${it.kind}`),
  ];
}

export function formatReport(report: Report): string {
  const { manager, commands, succeeded, failed, skipped, dryRun, notReady } = report;
  const totals = `${counted(commands, "command")} on ${manager}: ${succeeded} succeeded, ${failed} failed, ${skipped} skipped.`;
  return [
    ...(report.managerCreated ? [`The manager ${manager} is new.`] : []),
    ...report.results.flatMap(resultLines),
    ...countLines("Skipped commands", report.skippedCommands),
    ...countLines("Skipped attributes", report.skippedAttributes),
    "",
    dryRun ? `${totals} This was a dry run: nothing was changed.` : totals,
    ...(notReady.length > 0 ? ["", "Not ready:", ...notReady.map(({ message }) => `  ${message}`)] : []),
    ...previewLines("run it", report.preview),
  ].join("\n");
}
