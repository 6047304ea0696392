import type { DeadLetter } from "../../engine/messages/delivery-data.ts";
import { publicId } from "../../engine/messages/message.ts";
import { subjectOf } from "../../engine/messages/subject-of.ts";
import type { MessageFacts } from "../../expressions/subject.ts";
import { isoTime } from "../../platform/clock.ts";
import { describeAttempt, describeFirstArrival, describeStep } from "./describe-step.ts";
import type { Explainable, RuleExplainer } from "./explain-rules.ts";
import type { History, StoredStep } from "./load-history.ts";
import type { Happening, TimelineEvent } from "./timeline-event.ts";
import type { Viewer } from "./viewer.ts";

/** A departure is recorded once the receiver has answered, which is after all that the receiver recorded. */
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
    const action = `${event.manager} ${event.trigger} ${event.rule}`;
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
  { message, steps }: History,
): Promise<TimelineEvent[]> {
  const { properties } = message;
  const told: (Explainable & { queueId: number; at: number })[] = [];
  const tell = (queueId: number, at: number, what: Happening | Explainable): void => {
    told.push({ queueId, at, ...("tell" in what ? what : { question: undefined, tell: () => what }) });
  };
  // By queue: why it is a dead letter there, and the message as that queue's rules last saw it.
  const letters = new Map<number, DeadLetter>();
  const subjects = new Map<number, MessageFacts>();

  tell(properties.queueId, properties.crossing?.at ?? properties.sentAt, describeFirstArrival(viewer, message));
  for (const { queueId, at, step } of inCausalOrder(steps)) {
    if (step.type === "deadLettered") letters.set(step.to, { ...step, queueId, group: null });
    if (!viewer.queue(queueId)) continue;
    if (step.type === "evaluated") {
      const data = { backoutCount: step.backoutCount, hops: step.hops, deadLetter: letters.get(queueId) };
      if (properties.erasedAt === undefined)
        subjects.set(queueId, subjectOf(viewer.catalog, message, { queueId, arrivedAt: step.arrivedAt, data }).facts);
      for (const verdict of step.verdicts)
        tell(queueId, step.at, await explainer.verdict(subjects.get(queueId), step.trigger, verdict));
    } else if (step.type === "attempt") tell(queueId, step.at, await explainer.attempt(subjects.get(queueId), step));
    else
      tell(
        queueId,
        step.type === "transferred" || step.type === "takenOver" ? step.at : at,
        describeStep(viewer, queueId, step),
      );
  }
  const answers = await explainer.answer(told);
  const events = told.flatMap(({ queueId, at, question, tell }): TimelineEvent[] => {
    const place = viewer.queue(queueId);
    return place
      ? [{ ...tell(answers.get(question)), ...place, messageId: publicId(message.id), at: isoTime(at) }]
      : [];
  });
  endWaits(events);
  return events;
}

/** The events that can be told without reading the message: all but its first arrival and its verdicts. */
export function tellBriefly(viewer: Viewer, messageId: string, steps: StoredStep[]): TimelineEvent[] {
  return steps.flatMap(({ queueId, at, step }): TimelineEvent[] => {
    const place = viewer.queue(queueId);
    if (!place || step.type === "evaluated") return [];
    const happening = step.type === "attempt" ? describeAttempt(viewer, step) : describeStep(viewer, queueId, step);
    return [{ ...happening, ...place, messageId: publicId(messageId), at: isoTime(at) }];
  });
}
