import { z } from "zod";
import { refuseOverQuota } from "../../catalog/change-settings.ts";
import { Draft } from "../../catalog/draft.ts";
import { type Entry, keyOf } from "../../catalog/kinds.ts";
import { PreviewOutput } from "../../catalog/previews.ts";
import { holdsMessages } from "../../catalog/settings/queue.ts";
import type { Grant } from "../../identity/tenants/grants.ts";
import { type Actor, Scope } from "../../identity/tenants/scope.ts";
import { Vault } from "../../platform/secrets.ts";
import { threadTask } from "../../platform/threads.ts";
import { jsonBlob } from "../api/json-blob.ts";
import { type CatalogCopy, catalogFrom } from "./catalog-copy.ts";
import { describeChanges, digestOfChanges, notesOn, ObjectChange } from "./describe-changes.ts";
import { editDraft, type Step, stepsThatChange } from "./edit-draft.ts";
import { PlanWarning, warningsOn } from "./plan-warnings.ts";
import { readConfiguration } from "./read-configuration.ts";

export const Plan = z.object({
  applied: z.boolean(),
  changes: z.array(ObjectChange),
  unlisted: z.int().describe("Objects that are not in the file, and are kept because `prune` is off."),
  notes: z.array(z.string()),
  warnings: z.array(PlanWarning).describe("Names that will lead nowhere once the file is applied."),
  preview: PreviewOutput,
});
export type Plan = z.infer<typeof Plan>;

/** Messages by queue, as `name@manager`. */
export type Depths = Map<string, number>;

interface Input {
  copy: CatalogCopy;
  file: string;
  env: Record<string, string>;
  prune: boolean;
  caller: { actor: Actor; grants: Grant[] };
  /** The installation's, to tell whether a secret in `env` is the one that is stored. */
  secret: string;
  now: number;
  /** Of the queues at risk, once they are known. */
  depths: Depths;
  toApply: boolean;
}

export interface Rehearsal {
  /** The ids of the queues that would no longer hold their messages. */
  atRisk: Int32Array;
  /** The fields of a `Plan`, with each list as JSON. */
  written: Pick<Plan, "unlisted"> & Record<"changes" | "notes" | "warnings", Blob>;
  /** Of the changes. */
  digest: string;
  /** If the file is to be applied: the part of it that changes something. */
  steps: Step[];
}

function messagesLost(depths: Depths): (entry: Entry) => number {
  return ({ kind, name, manager }) => (kind === "queue" && depths.get(keyOf(kind, name, manager))) || 0;
}

/** Reads a file and applies it to a copy of the settings. */
export async function rehearseFile({ copy, caller, depths, ...input }: Input): Promise<Rehearsal> {
  const configuration = readConfiguration(input.file, new Map(Object.entries(input.env)));
  const catalog = await catalogFrom(copy);
  const scope = Scope.ofToken({ ...caller.actor, tenantId: copy.tenantId, grants: caller.grants });
  const draft = new Draft(catalog, scope, new Vault(input.secret), input.now);
  const { unlisted, steps } = editDraft(draft, configuration, input.prune);
  const changes = draft.changes();
  refuseOverQuota(catalog, changes);
  const atRisk = catalog.all("queue").filter(({ name, manager, settings }) => {
    return holdsMessages(settings) && draft.find("queue", name, manager)?.settings.type !== settings.type;
  });
  return {
    atRisk: Int32Array.from(atRisk, ({ id }) => id),
    written: {
      changes: await jsonBlob(describeChanges(changes, messagesLost(depths)), 1),
      unlisted,
      notes: await jsonBlob(notesOn(catalog, draft, configuration.items), 1),
      warnings: await jsonBlob(warningsOn(draft, configuration), 1),
    },
    digest: digestOfChanges(describeChanges(changes, () => 0)),
    steps: input.toApply ? stepsThatChange(steps, changes) : [],
  };
}

export const rehearsal = threadTask(import.meta.url, rehearseFile);
