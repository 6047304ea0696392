import { counted } from "../../../common/counted.ts";
import type { DeadLetter } from "../../engine/messages/delivery-data.ts";
import { publicId } from "../../engine/messages/message.ts";
import type { StoredVerdict } from "../../engine/messages/steps.ts";
import { subjectOf } from "../../engine/messages/subject-of.ts";
import type { MessageFacts } from "../../expressions/subject.ts";
import { isoTime } from "../../platform/clock.ts";
import { describeAttempt, describeFirstArrival, describeStep } from "./describe-step.ts";
import type { Explainable, RuleExplainer } from "./explain-rules.ts";
import type { History } from "./load-history.ts";
import type { StoredStep } from "./load-outline.ts";
import type { Happening, TimelineEvent } from "./timeline-event.ts";
import type { Viewer } from "./viewer.ts";

/** Up to so many of a trigger's rules that did not match are each explained. Of more, only the nearest few are. */
const MOST_MISSES = 20;
const NEAREST_MISSES = 10;

/** A rule came the nearer to matching, the more of its conditions held. */
function worthTelling(verdicts: StoredVerdict[]): StoredVerdict[] {
  const misses = verdicts.filter(([, , result]) => result >= 0);
  if (misses.length <= MOST_MISSES) return verdicts;
  const far = new Set(misses.sort((a, b) => b[2] - a[2]).slice(NEAREST_MISSES));
  return verdicts.filter((verdict) => !far.has(verdict));
}

function moreVerdicts(trigger: string, count: number): Happening {
  const summary = `${counted(count, "more rule")} of the trigger "${trigger}" did not match, and came no nearer to it.`;
  return { type: "moreVerdicts", summary, trigger, count };
}

function triggerIn(step: StoredStep["step"]): number | undefined {
  return "trigger" in step ? step.trigger : undefined;
}

/** Where several copies are told, each keeps only its last answer, so that their timeline stays small. */
function withLastAnswers(steps: StoredStep[]): StoredStep[] {
  const attempts = steps.filter(({ step, subscription }) => step.type === "attempt" && subscription !== undefined);
  const last = new Map(attempts.map((stored) => [stored.subscription, stored]));
  return steps.map((stored) => {
    const earlier = last.size > 1 && attempts.includes(stored) && last.get(stored.subscription) !== stored;
    return earlier ? { ...stored, step: { ...stored.step, response: undefined, responseHeaders: undefined } } : stored;
  });
}

/**
 * A sender records a transfer only once the receiver has answered, and so after the receiver's own steps. This moves it
 * before them.
 */
function inCausalOrder(steps: StoredStep[]): StoredStep[] {
  const ordered: StoredStep[] = [];
  for (const stored of steps) {
    const { step } = stored;
    if (step.type === "consumed" && step.by === "channel") continue;
    const answer =
      step.type === "transferred"
        ? ordered.findLastIndex(
            ({ step: earlier }) => earlier.type === "transferredIn" && earlier.hops === step.hops + 1,
          )
        : -1;
    ordered.splice(answer < 0 ? ordered.length : answer, 0, stored);
  }
  return ordered;
}

/** A wait for an endpoint lasts until the next thing that its action did. */
function endWaits(events: TimelineEvent[]): void {
  const open = new Map<string, { until?: string }>();
  for (const event of events) {
    if (event.type !== "waiting" && event.type !== "attempt") continue;
    const action = `${event.manager} ${event.trigger} ${event.rule} ${event.subscription}`;
    const wait = open.get(action);
    if (wait) wait.until = event.at;
    if (event.type === "waiting") open.set(action, event);
    else open.delete(action);
  }
}

/** One message's events on the queues that the caller may peek. */
export async function tellHistory(
  viewer: Viewer,
  explainer: RuleExplainer,
  { message, steps, told: copies }: History,
): Promise<TimelineEvent[]> {
  const { properties } = message;
  const told: (Explainable & Omit<StoredStep, "step"> & { triggerId?: number })[] = [];
  const tell = (queueId: number, at: number, what: Happening | Explainable, stored?: StoredStep): void => {
    const [subscription, triggerId] = [stored?.subscription, stored && triggerIn(stored.step)];
    told.push({
      queueId,
      at,
      subscription,
      triggerId,
      ...("tell" in what ? what : { question: undefined, tell: () => what }),
    });
  };
  // By queue: why it is a dead letter there, and the message as that queue's rules last saw it.
  const letters = new Map<number, DeadLetter>();
  const subjects = new Map<number, MessageFacts>();

  tell(properties.queueId, properties.crossing?.at ?? properties.sentAt, describeFirstArrival(viewer, message));
  for (const stored of inCausalOrder(withLastAnswers(steps))) {
    const { queueId, at, step, subscription } = stored;
    if (step.type === "deadLettered") letters.set(step.to, { ...step, queueId, group: null });
    if (!viewer.queue(queueId)) continue;
    if (step.type === "evaluated") {
      const data = { backoutCount: step.backoutCount, hops: step.hops, deadLetter: letters.get(queueId) };
      if (properties.erasedAt === undefined)
        subjects.set(queueId, subjectOf(viewer.catalog, message, { queueId, arrivedAt: step.arrivedAt, data }).facts);
      const verdicts = worthTelling(step.verdicts);
      for (const verdict of verdicts)
        tell(queueId, step.at, await explainer.verdict(subjects.get(queueId), step.trigger, verdict), stored);
      const more = step.verdicts.length - verdicts.length;
      if (more > 0) tell(queueId, step.at, moreVerdicts(viewer.name("trigger", step.trigger), more), stored);
    } else if (step.type === "attempt") {
      // A subscription's copy goes through no rule, so its request is the message as it is. That is shown only if the
      // timeline has one copy.
      const alone = step.endpoint === subscription && copies.length === 1 && properties.erasedAt === undefined;
      const stay = { queueId, arrivedAt: properties.sentAt, data: {} };
      const facts = alone ? subjectOf(viewer.catalog, message, stay).facts : subjects.get(queueId);
      tell(queueId, step.at, await explainer.attempt(facts, step), stored);
    } else {
      const began = step.type === "transferred" || step.type === "takenOver" ? step.at : at;
      tell(queueId, began, describeStep(viewer, queueId, step), stored);
    }
  }
  const answers = await explainer.answer(told);
  const events = told.flatMap(({ queueId, at, subscription, triggerId, question, tell }): TimelineEvent[] => {
    const place = viewer.place(queueId, subscription);
    return place
      ? [
          viewer.qualifyTrigger(
            { ...tell(answers.get(question)), ...place, messageId: publicId(message.id), at: isoTime(at) },
            triggerId,
          ),
        ]
      : [];
  });
  endWaits(events);
  return events;
}

/** The events that can be told without reading the message: all but its first arrival and its verdicts. */
export function tellBriefly(viewer: Viewer, messageId: string, steps: StoredStep[]): TimelineEvent[] {
  return steps.flatMap(({ queueId, at, step, subscription }): TimelineEvent[] => {
    const place = viewer.place(queueId, subscription);
    if (!place || step.type === "evaluated") return [];
    const happening = step.type === "attempt" ? describeAttempt(viewer, step) : describeStep(viewer, queueId, step);
    return [
      viewer.qualifyTrigger(
        { ...happening, ...place, messageId: publicId(messageId), at: isoTime(at) },
        triggerIn(step),
      ),
    ];
  });
}
