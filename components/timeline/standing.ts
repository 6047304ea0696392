import type { Tone } from "../ui/tone.ts";
import { lookOf, waitLooks } from "./step-look.ts";
import type { Timeline } from "./timeline-data.ts";

const gravity: Tone[] = ["neutral", "success", "accent", "warning", "danger"];
const endings = ["consumed", "discarded", "purged", "erased", "deadLettered", "hop", "transferred"];

/** The message's state in a word: the gravest of its waits, or else how it ended. */
export function standingOf({ waiting, events, route, message }: Timeline): { title: string; tone: Tone } {
  const [gravest] = waiting
    .map(({ cause }) => waitLooks[cause])
    .sort((a, b) => gravity.indexOf(b.tone) - gravity.indexOf(a.tone));
  if (gravest) return gravest;
  if (route.some(({ status }) => status === "unconfirmed")) return { title: "Arrival not confirmed", tone: "warning" };
  const own = events.filter(({ messageId }) => messageId === message.id);
  const ending = own.findLast(({ type }) => endings.includes(type));
  if (!ending) return { title: "Left its queue", tone: "neutral" };
  if (ending.type === "hop" || ending.type === "transferred") {
    const { outcome, to = "another manager" } = route.at(-1) ?? {};
    return outcome === "deadLettered"
      ? { title: `Dead-lettered on ${to}`, tone: "danger" }
      : { title: `Arrived on ${to}`, tone: "success" };
  }
  return ending.type === "consumed" ? { title: "Completed", tone: "success" } : lookOf(ending);
}
