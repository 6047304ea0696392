import { z } from "zod";
import { Catalog } from "../../catalog/catalog.ts";
import { Draft } from "../../catalog/draft.ts";
import type { Definition, Entry } from "../../catalog/kinds.ts";
import { formatAddress } from "../../catalog/names.ts";
import { type Watch, watchOf } from "../../catalog/watch.ts";
import { rewatchedQueues, triggersOn } from "../../catalog/watched-queue.ts";
import type { Caller } from "../../engine/caller.ts";
import { awaitArrivals } from "../../engine/messages/await-arrivals.ts";
import { isForBuiltInMonitor } from "../../engine/messages/delivery-data.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { subjectOf } from "../../engine/messages/subject-of.ts";
import { evaluateEach } from "./evaluate-each.ts";
import { fateEvaluator, type TriggerOutline } from "./foresee-fate.ts";
import { roomTakenOnce } from "./room-taken-once.ts";
import { scanPage } from "./scan.ts";
import { byArrival } from "./walks.ts";

/** One preview reads no more pages than this, each of at most 1,000 messages and 8 MiB, and tests no more rules. */
const MAX_PAGES = 10;
const PAGE_MESSAGES = 1000;
const MAX_VERDICTS = 100_000;

export const QueuePreview = z.object({
  queue: z.string(),
  manager: z.string(),
  waiting: z.int().describe("How many messages the queue holds."),
  tried: z.int().describe("How many of them were tried, the oldest first."),
  exact: z.boolean().describe("False if there were too many to try, so that each count is the least that it can be."),
  sent: z.int().describe("How many a rule would newly act on."),
  discarded: z.int(),
  deadLettered: z.int().describe("As unmatched, or because a condition or a template fails on them."),
});
export type QueuePreview = z.infer<typeof QueuePreview>;

interface Rewatched {
  queue: Definition<"queue">;
  before: TriggerOutline[];
  after: TriggerOutline[];
}

/** The queue's triggers as they would be once the draft is saved, worked out by the code that the engine uses. */
function watchAfter(catalog: Catalog, draft: Draft, queue: Definition<"queue">): Watch {
  const triggers = triggersOn(draft, queue).map((trigger) => ({
    // The catalog below has none of the remote queues that lead here.
    ...trigger,
    settings: { ...trigger.settings, queue: formatAddress(queue) },
  }));
  const rules = triggers.flatMap(({ settings }) => settings.rules.flatMap((name) => draft.find("rule", name) ?? []));
  const asSaved = (entry: Entry, index: number): Definition => {
    const unsaved = { ...queue, id: -1 - index, createdVersion: catalog.version + 1 };
    return { ...(catalog.find(entry.kind, entry.name, entry.manager) ?? unsaved), ...entry };
  };
  const saved = new Catalog(catalog.tenantId);
  saved.advance(catalog.tenant, [...triggers, ...rules].map(asSaved));
  return watchOf(saved, queue);
}

function outlineOf({ triggers }: Watch): TriggerOutline[] {
  return triggers.map(({ trigger: { id, name, settings }, rules }) => ({
    ...{ id, name, processing: settings.processing, unmatched: settings.unmatched },
    rules: rules.map(({ name, settings }) => ({ name, settings })),
  }));
}

function reviewedQueues({ catalog, scope }: Caller, draft: Draft): Rewatched[] {
  return rewatchedQueues(catalog, draft, draft.changes()).flatMap((queue) => {
    const [before, after] = [watchOf(catalog, queue), watchAfter(catalog, draft, queue)];
    const reviewed = after.fingerprint !== 0 && after.fingerprint !== before.fingerprint;
    return reviewed && scope.allows("peek", queue) ? { queue, before: outlineOf(before), after: outlineOf(after) } : [];
  });
}

async function countFates(
  { services, catalog, roomForAnswer }: Caller,
  { queue, before, after }: Rewatched,
  left: { pages: number; verdicts: number },
): Promise<Omit<QueuePreview, "queue" | "manager" | "waiting">> {
  const counts = { tried: 0, sent: 0, discarded: 0, deadLettered: 0 };
  const rules = Math.max(1, after.flatMap((trigger) => trigger.rules).length);
  const walks = [byArrival({ tenantId: queue.tenantId, queueId: queue.id })];
  const scan = { walks, criteria: {}, read: "bodies" as const, makeRoom: roomForAnswer };
  let cursor: string | null | undefined;
  for (; cursor !== null && left.pages > 0 && left.verdicts > 0; left.pages--) {
    const limit = Math.min(PAGE_MESSAGES, Math.ceil(left.verdicts / rules));
    const { found, nextCursor } = await scanPage(services, catalog, { ...scan, cursor, limit });
    const questions = found.flatMap(({ message, delivery }) => {
      if (!message || !delivery || isForBuiltInMonitor(delivery.data)) return [];
      // The triggers will not touch these: a reader has the leased one, and a stuck one waits for a person.
      if (delivery.state === "leased" || delivery.state === "stuck") return [];
      return { facts: subjectOf(catalog, message, delivery).facts, data: delivery.data, before, after };
    });
    for await (const fates of evaluateEach(services.threads, catalog.tenantId, fateEvaluator, questions))
      for (const fate of fates) counts[fate]++;
    counts.tried += found.length;
    left.verdicts -= found.length * rules;
    cursor = nextCursor;
  }
  return { ...counts, exact: cursor === null };
}

/** Counts what a change of rules, triggers or remote queues would do to the messages that wait. Nothing is saved. */
export async function previewChange(caller: Caller, edit: (draft: Draft) => unknown): Promise<QueuePreview[]> {
  const { services, catalog, scope } = caller;
  await awaitArrivals(services, catalog.tenantId);
  const draft = new Draft(catalog, scope, services.vault, services.clock.now());
  edit(draft);
  const rewatched = reviewedQueues(caller, draft);
  const ids = rewatched.map(({ queue }) => queue.id);
  const states = await readStates(services.pool, catalog.tenantId, ids);
  const reader = { ...caller, roomForAnswer: roomTakenOnce(caller) };
  const left = { pages: MAX_PAGES, verdicts: MAX_VERDICTS };
  const queues: QueuePreview[] = [];
  for (const one of rewatched) {
    const { id, name, manager } = one.queue;
    const waiting = states.get(id)?.depth ?? 0;
    if (waiting > 0) queues.push({ queue: name, manager, waiting, ...(await countFates(reader, one, left)) });
  }
  return queues;
}
