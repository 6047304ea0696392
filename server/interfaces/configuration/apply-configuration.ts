import { z } from "zod";
import { MOST_CHARACTERS } from "../../../common/read-yaml.ts";
import { changeSettings } from "../../catalog/change-settings.ts";
import { formatAddress, MAIN_MANAGER, parseAddress } from "../../catalog/names.ts";
import type { Caller } from "../../engine/caller.ts";
import { Grant, queuePermissions } from "../../identity/tenants/grants.ts";
import { Refusal } from "../../platform/errors.ts";
import { OneAtATime } from "../../platform/one-at-a-time.ts";
import { jsonBlob } from "../api/json-blob.ts";
import { everythingIn, runOnCopy } from "./catalog-copy.ts";
import { describeChanges } from "./describe-changes.ts";
import { takeStep } from "./edit-draft.ts";
import { emptyQueue } from "./empty-queue.ts";
import { type Depths, messagesLost, type Plan, type Rehearsal, rehearsal } from "./rehearse-file.ts";
import { VariableName } from "./secret-references.ts";
import { statesOf } from "./states-of.ts";

/** A file of this length is read in a few milliseconds, unless its aliases make it longer. */
const LIGHT_CHARACTERS = 4096;
/** Longer files are read one at a time, since the largest takes hundreds of megabytes. */
const HEAVY_CHARACTERS = 2 ** 20;
const heavyFiles = new OneAtATime();

export const DiffInput = z.strictObject({
  file: z.string().max(MOST_CHARACTERS, `can be at most ${MOST_CHARACTERS} characters`).describe("The YAML text."),
  env: z.record(VariableName, z.string()).default({}).describe("The values of the variables that the file names."),
  prune: z.boolean().default(false).describe("Delete what is not in the file."),
});

export const ApplyInput = DiffInput.extend({
  purge: z.boolean().default(false).describe("Discard the messages of queues that are deleted or change their type."),
});

/** What the caller may do, as plain data. A member's role holds for all queues alike. */
async function grantsOf({ services, scope }: Caller): Promise<Grant[]> {
  const { actor, tenantId } = scope;
  if (actor.type !== "token") return [{ queues: "*", permissions: queuePermissions.filter((it) => scope.allows(it)) }];
  const token = await services.prisma.token.findFirst({ where: { id: actor.id, tenantId } });
  return Grant.array().parse(token?.grants ?? []);
}

async function rehearse(
  caller: Caller,
  { file, env, prune }: z.infer<typeof DiffInput>,
  depths: Depths,
  toApply: boolean,
): Promise<Rehearsal> {
  const { services, scope, catalog } = caller;
  const input = {
    ...{ file, env, prune, depths, toApply },
    caller: { actor: scope.actor, grants: await grantsOf(caller) },
    secret: services.config.secret,
    now: services.clock.now(),
  };
  const isLight = file.length <= LIGHT_CHARACTERS && !file.includes("*");
  const run = (): Promise<Rehearsal> => runOnCopy(caller, rehearsal, () => everythingIn(catalog), input, isLight);
  return file.length > HEAVY_CHARACTERS ? heavyFiles.run(run) : run();
}

async function depthsAtRisk(caller: Caller, { atRisk }: Rehearsal): Promise<Depths> {
  const depths: Depths = new Map();
  for await (const [queue, { depth }] of statesOf(caller, atRisk))
    if (depth > 0) depths.set(formatAddress(queue), depth);
  return depths;
}

/** A `Plan` as JSON. */
export async function diffConfiguration(caller: Caller, input: z.infer<typeof DiffInput>): Promise<Blob> {
  const first = await rehearse(caller, input, new Map(), false);
  // A thread cannot read depths, so in the rare case that messages would be lost, the plan is made again with them.
  const depths = await depthsAtRisk(caller, first);
  return (depths.size > 0 ? await rehearse(caller, input, depths, false) : first).plan;
}

/**
 * Gives a `Plan` as JSON. Purging cannot be part of the transaction, so it comes only after the whole file has been
 * found sound. Only the steps that change something are taken again under the tenant's lock.
 */
export async function applyConfiguration(caller: Caller, input: z.infer<typeof ApplyInput>): Promise<Blob> {
  const rehearsed = await rehearse(caller, input, new Map(), true);
  const depths = await depthsAtRisk(caller, rehearsed);
  if (depths.size > 0 && !input.purge) {
    const queues = [...depths].slice(0, 10).map(([queue, messages]) => `${queue} (${messages})`);
    const advice = "Nothing was changed. Keep them in the file, empty them, or discard the messages with --purge.";
    throw new Refusal("in_use", `These queues would lose their messages: ${queues.join(", ")}. ${advice}`);
  }
  for (const queue of depths.keys()) await emptyQueue(caller, parseAddress(queue, MAIN_MANAGER));
  const { steps, unlisted, notes } = rehearsed;
  const changes = await changeSettings(caller.services, caller.scope, (draft) => {
    for (const step of steps) takeStep(draft, step);
    return describeChanges(draft.changes(), messagesLost(depths));
  });
  return jsonBlob({ applied: true, changes, unlisted, notes } satisfies Plan, 2);
}
