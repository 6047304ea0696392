import { z } from "zod";
import { MOST_CHARACTERS } from "../../../common/read-yaml.ts";
import { changeSettings, previewSettings, refuseOverQuota } from "../../catalog/change-settings.ts";
import type { Draft } from "../../catalog/draft.ts";
import { type Entry, keyOf } from "../../catalog/kinds.ts";
import { holdsMessages } from "../../catalog/settings/queue.ts";
import type { Caller } from "../../engine/caller.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { Refusal } from "../../platform/errors.ts";
import { describeChanges, notesOn, ObjectChange } from "./describe-changes.ts";
import { editDraft } from "./edit-draft.ts";
import { emptyQueue } from "./empty-queue.ts";
import { type Configuration, readConfiguration } from "./read-configuration.ts";
import { VariableName } from "./secret-references.ts";

export const DiffInput = z.strictObject({
  file: z.string().max(MOST_CHARACTERS, `can be at most ${MOST_CHARACTERS} characters`).describe("The YAML text."),
  env: z.record(VariableName, z.string()).default({}).describe("The values of the variables that the file names."),
  prune: z.boolean().default(false).describe("Delete what is not in the file."),
});

export const ApplyInput = DiffInput.extend({
  purge: z.boolean().default(false).describe("Discard the messages of queues that are deleted or change their type."),
});

export const Plan = z.object({
  applied: z.boolean(),
  changes: z.array(ObjectChange),
  unlisted: z.int().describe("Objects that are not in the file, and are kept because `prune` is off."),
  notes: z.array(z.string()),
});
export type Plan = z.infer<typeof Plan>;

/** Messages by queue, as `name@manager`. */
type Depths = Map<string, number>;

/** The depths of the queues that would no longer hold their messages. */
async function depthsAtRisk({ services, catalog }: Caller, draft: Draft): Promise<Depths> {
  const dropped = catalog.all("queue").filter(({ name, manager, settings }) => {
    return holdsMessages(settings) && draft.find("queue", name, manager)?.settings.type !== settings.type;
  });
  const ids = dropped.map(({ id }) => id);
  const states = await readStates(services.pool, catalog.tenantId, ids);
  return new Map(dropped.map(({ id, name, manager }) => [keyOf("queue", name, manager), states.get(id)?.depth ?? 0]));
}

function planOf({ catalog }: Caller, draft: Draft, { items }: Configuration, unlisted: number, depths: Depths): Plan {
  const lost = ({ kind, name, manager }: Entry): number =>
    (kind === "queue" && depths.get(keyOf(kind, name, manager))) || 0;
  return {
    applied: false,
    changes: describeChanges(draft.changes(), lost),
    unlisted,
    notes: notesOn(catalog, draft, items),
  };
}

async function rehearse(
  caller: Caller,
  { file, env, prune }: z.infer<typeof DiffInput>,
): Promise<{ configuration: Configuration; depths: Depths; plan: Plan }> {
  const configuration = readConfiguration(file, new Map(Object.entries(env)));
  const draft = await previewSettings(caller.services, caller.scope, (fresh) => fresh);
  const unlisted = editDraft(draft, configuration, prune);
  refuseOverQuota(caller.catalog, draft.changes());
  const depths = await depthsAtRisk(caller, draft);
  return { configuration, depths, plan: planOf(caller, draft, configuration, unlisted, depths) };
}

export async function diffConfiguration(caller: Caller, input: z.infer<typeof DiffInput>): Promise<Plan> {
  return (await rehearse(caller, input)).plan;
}

/** Purging cannot be part of the transaction, so it comes only after the whole file has been found sound. */
export async function applyConfiguration(caller: Caller, input: z.infer<typeof ApplyInput>): Promise<Plan> {
  const { services, scope } = caller;
  const { configuration, depths, plan } = await rehearse(caller, input);
  const holding = plan.changes.filter(({ messages }) => messages > 0);
  if (holding.length > 0 && !input.purge) {
    const queues = holding.slice(0, 10).map(({ name, manager, messages }) => `${name}@${manager} (${messages})`);
    const advice = "Nothing was changed. Keep them in the file, empty them, or discard the messages with --purge.";
    throw new Refusal("in_use", `These queues would lose their messages: ${queues.join(", ")}. ${advice}`);
  }
  for (const { name, manager } of holding) await emptyQueue(caller, { name, manager: manager ?? "" });
  return changeSettings(services, scope, (draft) => {
    const unlisted = editDraft(draft, configuration, input.prune);
    return { ...planOf(caller, draft, configuration, unlisted, depths), applied: true };
  });
}
