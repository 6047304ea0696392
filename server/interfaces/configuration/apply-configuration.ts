import { z } from "zod";
import { MOST_CHARACTERS } from "../../../common/read-yaml.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { changeSettings, requireRoom } from "../../catalog/change-settings.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { formatAddress } from "../../catalog/names.ts";
import { outdated, PreviewInput, Previews } from "../../catalog/previews.ts";
import type { Caller } from "../../engine/caller.ts";
import { Grant, queuePermissions } from "../../identity/tenants/grants.ts";
import { Refusal } from "../../platform/errors.ts";
import { OneAtATime } from "../../platform/one-at-a-time.ts";
import { jsonBlob } from "../api/json-blob.ts";
import { runOnCopy } from "./catalog-copy.ts";
import { configurationIn, customersRefusal, customersTopics } from "./customers-part.ts";
import { describeChanges, digestOfChanges } from "./describe-changes.ts";
import {
  discardAndSave,
  type Holder,
  type Holding,
  holdingsOf,
  type Marks,
  marksOf,
  refuseArrivals,
} from "./discard-messages.ts";
import { takeStep } from "./edit-draft.ts";
import { backlogsOf } from "./lost-backlogs.ts";
import { idOf } from "./read-configuration.ts";
import { type Depths, messagesLost, type Rehearsal, rehearsal } from "./rehearse-file.ts";
import { VariableName } from "./secret-references.ts";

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
  purge: z
    .boolean()
    .default(false)
    .describe("Discard the messages of queues, topics and subscriptions that are deleted or change their type."),
  preview: PreviewInput,
});

/** What the caller may do, as plain data. A member's role holds for all queues alike. */
async function grantsOf({ services, scope }: Caller): Promise<Grant[]> {
  const { actor, tenantId } = scope;
  if (actor.type !== "token") return [{ queues: "*", permissions: queuePermissions.filter((it) => scope.allows(it)) }];
  const token = await services.prisma.token.findFirst({ where: { id: actor.id, tenantId } });
  return Grant.array().parse(token?.grants ?? []);
}

/** The checks that need customers' subscriptions, which the copy of the settings that the file was tried on lacks. */
function checkSubscriptions(catalog: Catalog, { subscribed, unsubscribed }: Rehearsal): void {
  for (const { line, ...ref } of subscribed) {
    const refusal = customersRefusal(catalog, ref);
    if (refusal) throw new Refusal(refusal.code, `Line ${line}: ${refusal.message} Give yours another name.`);
  }
  requireRoom(catalog, "subscriptions", subscribed.length - unsubscribed.length);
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
    customersTopics: customersTopics(catalog),
    secrets: services.vault.secrets,
    now: services.clock.now(),
  };
  const isLight = file.length <= LIGHT_CHARACTERS && !file.includes("*");
  const run = (): Promise<Rehearsal> => runOnCopy(caller, rehearsal, () => configurationIn(catalog), input, isLight);
  const rehearsed = await (file.length > HEAVY_CHARACTERS ? heavyFiles.run(run) : run());
  checkSubscriptions(catalog, rehearsed);
  return rehearsed;
}

/** What a dry run showed. */
interface Shown {
  /** A digest of the changes. */
  changes: string;
  marks: Marks;
}

function previewsOf(caller: Caller, { file, env, prune }: z.infer<typeof DiffInput>): Previews<Shown> {
  return new Previews(caller, "apply", file, Object.entries(env).sort(), prune);
}

/** A subscription's copies wait on its topic. Where both go, they are counted for the subscription alone. */
function depthsOf(holdings: Omit<Holding<Holder>, "lastSeq">[]): Depths {
  const depths = new Map(
    holdings.map(({ queue: { kind, name, manager }, depth }) => [idOf(kind, name, manager), depth]),
  );
  for (const { queue, depth } of holdings) {
    if (queue.kind !== "subscription") continue;
    const topic = idOf("queue", queue.settings.topic, queue.manager);
    depths.set(topic, Math.max(0, (depths.get(topic) ?? 0) - depth));
  }
  return depths;
}

/** A `Plan` as JSON. */
export async function diffConfiguration(caller: Caller, input: z.infer<typeof DiffInput>): Promise<Blob> {
  const first = await rehearse(caller, input, new Map(), false);
  // A thread cannot read depths, so in the rare case that messages would be lost, the plan is made again with them.
  const holdings = [...(await holdingsOf(caller, first.atRisk)), ...(await backlogsOf(caller, first.unsubscribed))];
  const { written, digest } = holdings.length > 0 ? await rehearse(caller, input, depthsOf(holdings), false) : first;
  const preview = previewsOf(caller, input).seal({ changes: digest, marks: marksOf(holdings) });
  return jsonBlob({ applied: false, ...written, preview }, 1);
}

function refuseOtherChanges(digest: string, shown: Shown): void {
  if (digest !== shown.changes) throw outdated("What the file would do has changed");
}

/** Gives the changes as JSON. Only the steps that change something are taken again under the tenant's lock. */
async function saveSteps(
  caller: Caller,
  { steps }: Rehearsal,
  shown: Shown | undefined,
  backlogs: Holding<Holder>[],
): Promise<Blob> {
  const changes = await changeSettings(caller.services, caller.scope, (draft) => {
    for (const step of steps) takeStep(draft, step);
    const made = describeChanges(draft.changes(), messagesLost(depthsOf(backlogs)));
    if (shown) refuseOtherChanges(digestOfChanges(made), shown);
    return made;
  });
  return jsonBlob(changes, 1);
}

/**
 * Like `saveSteps`, where queues must be emptied first. The plan has been checked already, since once the messages are
 * gone it is too late to refuse.
 */
async function purgeAndSave(
  caller: Caller,
  { steps, atRisk }: Rehearsal,
  shown: Shown | undefined,
  backlogs: Holding<Holder>[],
): Promise<Blob> {
  const { services, scope, catalog } = caller;
  const earlier = new Map(Array.from(atRisk, (id) => [id, catalog.byId("queue", id)]));
  const changes = await discardAndSave(caller, atRisk, shown?.marks, (purged) =>
    changeSettings(services, scope, (draft) => {
      for (const step of steps) takeStep(draft, step);
      const queueId = (entry?: Entry): number =>
        (entry?.kind === "queue" && catalog.find("queue", entry.name, entry.manager)?.id) || 0;
      // Puts were inhibited only for the purge, which is no change that the file made.
      const made = draft
        .changes()
        .map(({ before, after }) => ({ before: earlier.get(queueId(before)) ?? before, after }));
      const emptied = [...purged].map(([id, depth]) => ({ queue: earlier.get(id) as Holder, depth }));
      return describeChanges(made, messagesLost(depthsOf([...emptied, ...backlogs])));
    }),
  );
  return jsonBlob(changes, 1);
}

/** Gives a `Plan` as JSON. */
export async function applyConfiguration(caller: Caller, input: z.infer<typeof ApplyInput>): Promise<Blob> {
  const shown = previewsOf(caller, input).open(input.preview);
  const rehearsed = await rehearse(caller, input, new Map(), true);
  if (shown) refuseOtherChanges(rehearsed.digest, shown);
  const queues = await holdingsOf(caller, rehearsed.atRisk);
  const backlogs = await backlogsOf(caller, rehearsed.unsubscribed);
  const holdings = [...queues, ...backlogs];
  refuseArrivals(holdings, shown?.marks);
  if (holdings.length > 0 && !input.purge) {
    const names = holdings.slice(0, 10).map(({ queue, depth }) => `${formatAddress(queue)} (${depth})`);
    const advice = "Nothing was changed. Keep them in the file, empty them, or discard the messages with --purge.";
    throw new Refusal("in_use", `These would lose their messages: ${names.join(", ")}. ${advice}`);
  }
  const changes = await (queues.length > 0 ? purgeAndSave : saveSteps)(caller, rehearsed, shown, backlogs);
  return jsonBlob({ applied: true, ...rehearsed.written, changes }, 1);
}
