import { z } from "zod";
import { refuseOverQuota } from "../../catalog/change-settings.ts";
import { Draft } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { PreviewOutput } from "../../catalog/previews.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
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
import { idOf, readConfiguration } from "./read-configuration.ts";

export const Plan = z.object({
  applied: z.boolean(),
  changes: z.array(ObjectChange),
  unlisted: z.int().describe("Objects that are not in the file, and are kept because `prune` is off."),
  notes: z.array(z.string()),
  warnings: z.array(PlanWarning).describe("Names that will lead nowhere once the file is applied."),
  preview: PreviewOutput,
});
export type Plan = z.infer<typeof Plan>;

/** Messages by the `idOf` their queue or subscription. */
export type Depths = Map<string, number>;

interface Input {
  copy: CatalogCopy;
  file: string;
  env: Record<string, string>;
  prune: boolean;
  caller: { actor: Actor; grants: Grant[] };
  /** The installation's, to tell whether a secret in `env` is the one that is stored. */
  secrets: string[];
  now: number;
  customersTopics: Set<string>;
  /** Of what is at risk, once they are known. */
  depths: Depths;
  toApply: boolean;
}

export interface Rehearsal {
  /** The ids of the queues that would no longer hold their messages. */
  atRisk: Int32Array;
  /** The ids of the subscriptions that would be deleted. */
  unsubscribed: number[];
  /** The subscriptions that the copy lacks. It lacks customers' too, so their names and number are yet to be checked. */
  subscribed: (ManagerRef & { line: number })[];
  /** The fields of a `Plan`, with each list as JSON. */
  written: Pick<Plan, "unlisted"> & Record<"changes" | "notes" | "warnings", Blob>;
  /** Of the changes. */
  digest: string;
  /** If the file is to be applied: the part of it that changes something. */
  steps: Step[];
}

export function messagesLost(depths: Depths): (entry: Entry) => number {
  return ({ kind, name, manager }) => depths.get(idOf(kind, name, manager)) ?? 0;
}

/** Reads a file and applies it to a copy of the settings. */
export async function rehearseFile({ copy, caller, depths, ...input }: Input): Promise<Rehearsal> {
  const configuration = readConfiguration(input.file, new Map(Object.entries(input.env)));
  const catalog = await catalogFrom(copy);
  const scope = Scope.ofToken({ ...caller.actor, tenantId: copy.tenantId, grants: caller.grants });
  const draft = new Draft(catalog, scope, new Vault(input.secrets), input.now);
  const { unlisted, steps, spared } = editDraft(draft, configuration, input.prune, input.customersTopics);
  const changes = draft.changes();
  refuseOverQuota(catalog, changes);
  const atRisk = catalog.all("queue").filter(({ name, manager, settings }) => {
    return holdsMessages(settings) && draft.find("queue", name, manager)?.settings.type !== settings.type;
  });
  return {
    atRisk: Int32Array.from(atRisk, ({ id }) => id),
    unsubscribed: catalog
      .all("subscription")
      .flatMap(({ id, name, manager }) => (draft.find("subscription", name, manager) ? [] : id)),
    subscribed: configuration.items.flatMap(({ section: { kind }, input: { name, manager }, path }) =>
      kind === "subscription" && !catalog.find(kind, name, manager)
        ? { name, manager, line: configuration.file.lineOf(path) }
        : [],
    ),
    written: {
      changes: await jsonBlob(describeChanges(changes, messagesLost(depths)), 1),
      unlisted,
      notes: await jsonBlob(notesOn(catalog, draft, configuration.items, spared), 1),
      warnings: await jsonBlob(warningsOn(draft, configuration), 1),
    },
    digest: digestOfChanges(describeChanges(changes, () => 0)),
    steps: input.toApply ? stepsThatChange(steps, changes) : [],
  };
}

export const rehearsal = threadTask(import.meta.url, rehearseFile);
