import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { MAIN_MANAGER, Name } from "../../catalog/names.ts";
import { triggersOn } from "../../catalog/watched-queue.ts";
import { RuleDraft } from "../../delivery/rules/check-draft.ts";
import { compileDraft, Trial } from "../../delivery/rules/try-draft.ts";
import type { Caller } from "../../engine/caller.ts";
import { awaitArrivals } from "../../engine/messages/await-arrivals.ts";
import { MAX_BODY_BYTES, MessageId, newMessageId, publicId } from "../../engine/messages/message.ts";
import { openQueue } from "../../engine/messages/open-queue.ts";
import { bodyTooLarge, lowerCased } from "../../engine/messages/put-messages.ts";
import { subjectOf } from "../../engine/messages/subject-of.ts";
import { BatchMessage, putOf } from "../../engine/queues/batch-message.ts";
import type { Route } from "../../engine/routing/resolve-name.ts";
import type { MessageFacts } from "../../expressions/subject.ts";
import { Refusal } from "../../platform/errors.ts";
import { evaluateEach } from "./evaluate-each.ts";
import { findMessage } from "./find-messages.ts";
import { newestInQueue } from "./newest-in-queue.ts";
import { roomTakenOnce } from "./room-taken-once.ts";
import { type Found, scanPage } from "./scan.ts";
import { MessageState, stayOf } from "./sighting.ts";
import { trialEvaluator } from "./try-rule.ts";
import { byList } from "./walks.ts";

/** Each reads at most 8 MiB of bodies. */
const MAX_PAGES = 8;
/** Every result repeats the conditions, so 500 of them could come to hundreds of megabytes. */
const MAX_RESULT_CHARACTERS = 8 * 2 ** 20;

export const DryRunInput = RuleDraft.extend({
  name: Name.optional().describe("The saved rule to compare with. It gives what the draft leaves out."),
  messageId: MessageId.optional(),
  sample: BatchMessage.optional(),
  queue: Name.optional().describe("Alone, the queue whose last messages are tried. With a sample, where it is put."),
  manager: Name.default(MAIN_MANAGER),
  last: z.int().min(1).max(500).default(50),
  state: z.enum(["any", "waiting", "retained"]).default("any"),
});
type DryRunInput = z.infer<typeof DryRunInput>;

const Change = z.enum(["none", "nowMatches", "noLongerMatches", "nowFails", "action"]);

const Result = Trial.extend({
  id: z.string().optional().describe("Absent for a sample."),
  label: z.string(),
  state: MessageState.optional(),
  saved: Trial.optional().describe("What the saved version does."),
  change: Change.optional(),
});
type Result = z.infer<typeof Result>;

export const DryRun = z.object({
  results: z.array(Result),
  matched: z.int(),
  errors: z.int(),
  changed: z.int(),
  savedVersion: z.int().optional(),
});

type Case = Pick<Result, "id" | "state"> & { facts: MessageFacts };

function caseOf({ catalog }: Caller, { message, ...sighting }: Found): Case[] {
  if (!message || message.properties.erasedAt !== undefined) return [];
  const { facts } = subjectOf(catalog, message, stayOf(sighting, message));
  return [{ id: publicId(message.id), state: sighting.state, facts }];
}

function sampleCase(
  { catalog, services }: Caller,
  sample: z.infer<typeof BatchMessage>,
  route: Route | undefined,
  source: string,
): Case {
  const { body, label = null, correlationId = null, group = null, headers, ...options } = putOf(sample);
  if (body.length > MAX_BODY_BYTES) throw bodyTooLarge();
  const sentAt = services.clock.now();
  const queueId = route?.queue.id ?? 0;
  const priority = options.priority ?? (route?.via[0] ?? route?.queue)?.settings.defaultPriority ?? 3;
  const { contentType = "application/octet-stream", appSpecific, replyTo } = options;
  const properties = {
    queueId,
    sentAt,
    source,
    contentType,
    priority,
    appSpecific,
    replyTo,
    headers: headers && lowerCased(headers),
  };
  const message = { id: newMessageId(sentAt), label, correlationId, group, properties, body };
  return { facts: subjectOf(catalog, message, { queueId, arrivedAt: sentAt, data: {} }).facts };
}

/** The newest first. A page at a time, to bound memory. */
async function* lastMessages(
  caller: Caller,
  queue: Definition<"queue">,
  { last, state }: DryRunInput,
): AsyncGenerator<Case[]> {
  const newest = await newestInQueue(caller, { tenantId: queue.tenantId, queueId: queue.id }, last, state);
  const scan = {
    walks: [byList(newest)],
    limit: last,
    criteria: {},
    read: "bodies" as const,
    makeRoom: caller.roomForAnswer,
  };
  let cursor: string | null | undefined;
  for (let page = 0; page < MAX_PAGES && cursor !== null; page++) {
    const { found, nextCursor } = await scanPage(caller.services, caller.catalog, { ...scan, cursor });
    yield found.flatMap((it) => caseOf(caller, it));
    cursor = nextCursor;
  }
}

async function* casesOf(caller: Caller, input: DryRunInput): AsyncGenerator<Case[]> {
  const { messageId, sample, queue: name, manager } = input;
  const route = name ? openQueue(caller.catalog, caller.scope, { name, manager }, "peek") : undefined;
  if (messageId && !sample) yield caseOf(caller, (await findMessage(caller, messageId)).found);
  else if (sample && !messageId) yield [sampleCase(caller, sample, route, manager)];
  else if (route && !sample) yield* lastMessages(caller, route.queue, input);
  else throw new Refusal("invalid_request", "Give one of messageId, sample and queue, to say what to try the rule on.");
}

function changeBetween(saved: Trial, draft: Trial): z.infer<typeof Change> {
  if (saved.verdict === draft.verdict) return saved.digest === draft.digest ? "none" : "action";
  return ({ match: "nowMatches", noMatch: "noLongerMatches", error: "nowFails" } as const)[draft.verdict];
}

/** Tries a draft, and the saved rule beside it. Nothing is called, put or recorded. */
export async function dryRun(caller: Caller, input: DryRunInput): Promise<z.infer<typeof DryRun>> {
  const { name = "" } = input;
  const drafted = input.conditions !== undefined || input.action !== undefined;
  // A rule that is being written has a name before it is saved.
  const rule = name && !drafted ? caller.catalog.get("rule", { name }) : caller.catalog.find("rule", name);
  if (rule) caller.scope.require("peek");
  const { conditions = rule?.settings.conditions, action = rule?.settings.action } = input;
  const draft = { conditions, action };
  compileDraft(draft);
  await awaitArrivals(caller.services, caller.scope.tenantId);

  const results: Result[] = [];
  const makeRoom = roomTakenOnce(caller);
  let characters = 0;
  for await (const cases of casesOf({ ...caller, roomForAnswer: makeRoom }, input)) {
    const questions = cases.map(({ facts }) => {
      const watching = triggersOn(caller.catalog, { name: facts.queue, manager: facts.manager });
      const trigger = watching.find(({ settings }) => settings.rules.includes(name));
      return { facts, draft, saved: rule?.settings, names: { rule: name, trigger: trigger?.name ?? "" } };
    });
    const trials = evaluateEach(caller.services.threads, caller.catalog.tenantId, trialEvaluator, questions);
    for await (const { draft: trial, saved } of trials) {
      const { facts, ...message } = cases.shift() as Case;
      const change = saved && changeBetween(saved, trial);
      results.push({ ...message, label: facts.label, ...trial, saved, change });
      characters += JSON.stringify(results.at(-1)).length;
      if (characters > MAX_RESULT_CHARACTERS) break;
      await makeRoom(characters);
    }
    if (characters > MAX_RESULT_CHARACTERS) break;
  }
  return {
    results,
    matched: results.filter(({ verdict }) => verdict === "match").length,
    errors: results.filter(({ verdict }) => verdict === "error").length,
    changed: results.filter(({ change = "none" }) => change !== "none").length,
    savedVersion: rule?.revision,
  };
}
