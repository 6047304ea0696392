import { counted } from "../../../common/counted.ts";
import { watchOf } from "../../catalog/watch.ts";
import { triggersOn } from "../../catalog/watched-queue.ts";
import { monitorCommand } from "../../delivery/programs/monitor-command.ts";
import { readersUntil } from "../../delivery/programs/open-for-input.ts";
import { type Setup, setupOf } from "../../delivery/programs/setup.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import { isoTime } from "../../platform/clock.ts";
import { explained, type Finding, type Reason } from "./cause.ts";
import { eventsOf, type Facts, type Stay } from "./facts.ts";
import { lastFailure } from "./failure-reasons.ts";
import { offer } from "./fix.ts";
import { latestVerdicts, noRuleMatched } from "./rule-reasons.ts";
import { disabledTrigger } from "./switched-off.ts";
import { byWhom, NOW, switchedOff } from "./switches.ts";
import { clause } from "./wording.ts";

function noMonitor(queue: { name: string; manager: string }, program: string | null | undefined): Reason {
  const because = `no monitor has the initiation queue "${queue.name}" open`;
  return { kind: "noMonitor", because, fixes: [{ type: "startMonitor", command: monitorCommand(queue, program) }] };
}

function unmetCondition(
  facts: Facts,
  { queue, triggering, type, process, initiationName }: Setup,
  priority: number,
): Reason | undefined {
  const edit = [offer("editTriggering", queue)];
  if (!triggering.enabled) {
    const off = switchedOff(facts.changes, queue, (settings) => settings.triggering?.enabled === false, NOW);
    return {
      kind: "notFired",
      because: `triggering was disabled${byWhom(off)}`,
      fixes: [offer("enableTriggering", queue)],
    };
  }
  if (!type) return { kind: "notFired", because: "its type is none", fixes: edit };
  if (priority < triggering.minPriority) {
    const because = `its priority, ${priority}, is below the ${triggering.minPriority} that triggering counts`;
    return { kind: "notFired", because, fixes: edit };
  }
  const unmet = facts.triggering.get(queue.id)?.conditions.filter(({ met }) => !met) ?? [];
  // A missing process or initiation queue is reported before conditions that more messages or time would meet.
  const broken = unmet.find(({ name }) => name === "process" || name === "initiationQueue");
  if (broken) return { kind: "notFired", because: clause(broken.detail), fixes: edit };
  const [first] = unmet.filter(({ name }) => name !== "armed");
  if (unmet.some(({ name }) => name === "monitor")) {
    if (!process?.settings.endpoint)
      return noMonitor({ name: initiationName, manager: queue.manager }, process?.settings.program);
    const because = `its process calls an endpoint, which needs the default initiation queue and not "${initiationName}"`;
    return { kind: "notFired", because, fixes: edit };
  }
  return (
    first && {
      kind: "notFired",
      because: first.name === "count" ? `too few messages wait (${clause(first.detail)})` : clause(first.detail),
      fixes: edit,
    }
  );
}

/** `run` is what became of the queue's last trigger message. */
function notTriggered(facts: Facts, setup: Setup, delivery: Delivery, run: Finding | undefined): Finding {
  const { queue } = setup;
  const reason = unmetCondition(facts, setup, delivery.priority);
  if (reason) return explained(`waits on "${queue.name}", where triggering has started nothing for it,`, reason);
  const last = facts.triggering.get(queue.id)?.lastFired;
  const waits = `waits on "${queue.name}", whose triggering fired${last ? ` at ${last.at}` : ""}`;
  if (run) return { ...run, says: `${waits} with a trigger message, which ${run.says}` };
  const story = facts.awaited.get(delivery);
  const failure = story && lastFailure(facts, { story, queue, events: story.events });
  const after = failure ? `but ${failure.because}` : "but no reader has taken it";
  return { kind: failure?.kind ?? "alreadyFired", says: `${waits}, ${after}`, fixes: [offer("armTriggering", queue)] };
}

/** Why nobody has taken a message that is ready for a reader. */
export function whyNotReceived(facts: Facts, stay: Stay, delivery: Delivery, run: Finding | undefined): Finding {
  const { viewer, states, now } = facts;
  const { queue } = stay;
  const waits = `waits on "${queue.name}"`;
  const failure = lastFailure(facts, stay);
  const state = states.get(queue.id);
  if (state && readersUntil(state) > now) {
    if (failure?.kind === "backedOut") return { ...explained(`${waits} again`, failure), level: "waiting" };
    return {
      kind: "noReader",
      says: `${waits} for its turn, while readers work through ${counted(state.depth, "message")}`,
      fixes: [],
    };
  }
  const disabled = disabledTrigger(facts, triggersOn(viewer.catalog, queue), NOW);
  if (disabled) return explained(waits, disabled);
  const program = facts.stories.find(({ id }) => id === stay.story.id)?.properties.command?.program;
  const made = eventsOf(stay, "arrived").at(-1)?.cause;
  if (made === "command" || made === "triggerEvent" || delivery.data.awaitedBy)
    return explained("waits", noMonitor(queue, program));
  const setup = setupOf(viewer.catalog, queue);
  if (setup) return notTriggered(facts, setup, delivery, run);

  if (failure?.kind === "backedOut") return explained(`${waits} again`, failure);
  const watched = watchOf(viewer.catalog, queue).triggers.length > 0;
  const verdicts = latestVerdicts(stay);
  if (watched && verdicts.length > 0 && verdicts.every(({ result }) => result === "notMatched"))
    return explained(`fired no action, and ${waits} for a reader,`, noRuleMatched(facts, stay));
  const readers = state?.readAt ? `no reader has asked since ${isoTime(state.readAt)}` : "no reader has ever asked";
  const says = `is ready for a reader on "${queue.name}": ${watched ? "its triggers only peek" : "no trigger watches the queue"}, and ${readers}`;
  return { kind: "noReader", says, fixes: watched || state?.readAt ? [] : [offer("addTrigger", queue)] };
}
