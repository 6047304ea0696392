import { z } from "zod";
import { PreviewOutput } from "../../catalog/previews.ts";

const Line = z.int().describe("In the script, counted from 1.");

export const CommandResult = z.object({
  line: Line,
  command: z.string().describe("Such as DEFINE QLOCAL(ORDERS). Empty if it could not be read."),
  outcome: z.enum(["created", "changed", "unchanged", "deleted", "done", "failed"]),
  message: z.string().optional(),
  changes: z
    .array(z.object({ setting: z.string(), before: z.string(), after: z.string() }))
    .optional()
    .describe("Of an object that existed. A setting has its attribute's name, if it has one."),
  objects: z.array(z.record(z.string(), z.string())).optional().describe("What DISPLAY found."),
});
export type CommandResult = z.infer<typeof CommandResult>;
/** Many objects are held as JSON, which goes into the report as it is. */
export type Outcome = Omit<CommandResult, "line" | "command" | "objects"> & {
  objects?: CommandResult["objects"] | Blob;
};

const Counts = z.array(z.object({ kind: z.string(), count: z.int() }));

export const NotReady = z.object({
  kind: z.enum(["reference", "unpaired", "monitor", "attribute"]),
  message: z.string(),
});
export type NotReady = z.infer<typeof NotReady>;

export const Report = z.object({
  manager: z.string(),
  managerCreated: z.boolean(),
  dryRun: z.boolean(),
  commands: z.int(),
  succeeded: z.int(),
  failed: z.int(),
  skipped: z.int().describe("Valid commands that have no meaning here."),
  discarded: z.int().describe("Messages, by CLEAR and by DELETE with PURGE."),
  results: z.array(CommandResult).describe("Of every command that was not skipped, in order."),
  skippedCommands: Counts,
  skippedAttributes: Counts,
  notReady: z.array(NotReady),
  preview: PreviewOutput,
});
export type Report = z.infer<typeof Report>;

export class Tally {
  readonly #counts = new Map<string, number>();

  add(kind: string): void {
    this.#counts.set(kind, (this.#counts.get(kind) ?? 0) + 1);
  }

  /** The commonest first. */
  counts(): z.infer<typeof Counts> {
    return [...this.#counts].map(([kind, count]) => ({ kind, count })).sort((a, b) => b.count - a.count);
  }
}
