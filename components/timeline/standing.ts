import type { Tone } from "../ui/tone.ts";
import { lookOf, waitLooks } from "./step-look.ts";
import { isUnanswered, type Timeline, type TimelineEvent } from "./timeline-data.ts";

const gravity: Tone[] = ["neutral", "success", "accent", "warning", "danger"];
const endings = ["consumed", "discarded", "purged", "erased", "deadLettered", "hop", "transferred"];

/** The last time that the message left a queue, or that another installation reported it. */
export function endingOf({ events, message }: Timeline): TimelineEvent | undefined {
  return events.findLast(({ messageId, type }) => messageId === message.id && endings.includes(type));
}

/** The message's state in a word: the gravest of its waits, or else how it ended. */
export function standingOf(timeline: Timeline): { title: string; tone: Tone } {
  const { waiting, route } = timeline;
  const [gravest] = waiting
    .map(({ cause }) => waitLooks[cause])
    .sort((a, b) => gravity.indexOf(b.tone) - gravity.indexOf(a.tone));
  if (gravest) return gravest;
  if (route.some((hop) => isUnanswered(hop, timeline))) return { title: "Arrival not confirmed", tone: "warning" };
  const ending = endingOf(timeline);
  if (!ending) return { title: "Left its queue", tone: "neutral" };
  if (ending.type === "hop" || ending.type === "transferred") {
    const { outcome, to = "another manager" } = route.at(-1) ?? {};
    return outcome === "deadLettered"
      ? { title: `Dead-lettered on ${to}`, tone: "danger" }
      : { title: `Handed to ${to}`, tone: "success" };
  }
  return ending.type === "consumed" ? { title: "Completed", tone: "success" } : lookOf(ending);
}
