import type { Definition } from "../../catalog/kinds.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { explainWait } from "../timeline/explain-wait.ts";
import { type Cause, type Finding, KINDS, Level, levelOf } from "./cause.ts";
import { originOf } from "./dead-letter-findings.ts";
import { copies, doubles } from "./double-findings.ts";
import { beyondReach, howItEnded } from "./ending-findings.ts";
import { eventsOf, type Facts, type FullStory, offerOn, type Stay, stayOn } from "./facts.ts";
import { fixFor } from "./fix.ts";
import { notes } from "./note-findings.ts";
import { isSummedUp, publicationFindings } from "./publication-findings.ts";
import { stayOf, whyWaiting } from "./wait-findings.ts";
import { clause } from "./wording.ts";

/** One put can fan out to a thousand queues. */
const MAX_CAUSES = 50;

const SUBJECTS = {
  forward: "Its forward",
  reply: "Its reply",
  command: "Its command",
  replay: "Its replay",
  triggerEvent: "Its trigger message",
  report: "Its report",
};

interface Found {
  finding: Finding;
  stay: Stay;
  until?: string | null;
}

/** A copy that has yet to be tried has a delivery, and no event. */
function staysOf(facts: Facts, story: FullStory): Stay[] {
  const { viewer } = facts;
  const stays = [
    ...new Map(story.events.map((it) => [`${it.queue}@${it.manager} ${it.subscription}`, it])).values(),
  ].map(({ queue, manager, subscription }) =>
    stayOn(
      story,
      viewer.queueNamed(queue, manager) as Definition<"queue">,
      viewer.subscriptionNamed(subscription, manager),
    ),
  );
  for (const stay of story.deliveries.map((delivery) => stayOf(facts, story, delivery)))
    if (!stays.some((it) => isSameStay(it, stay))) stays.push(stay);
  return stays;
}

function isSameStay(a: Stay, b: Stay): boolean {
  return a.queue.id === b.queue.id && a.subscription?.id === b.subscription?.id;
}

function subjectOf(facts: Facts, story: FullStory, stay: Stay): string {
  const { parent } = story.properties;
  const own = story === facts.stories[0];
  if (stay.subscription)
    return `${own || !parent ? "Its" : `${SUBJECTS[parent.relation]}'s`} copy for "${stay.subscription.name}"`;
  if (!own && parent) return SUBJECTS[parent.relation];
  const arrival = eventsOf(originOf(facts, stay)?.[0] ?? stay, "arrived")[0];
  return arrival?.cause === "forward" && arrival !== story.events[0] ? SUBJECTS.forward : "It";
}

/** Where the message is on one queue, or how it left. */
function outcomes(facts: Facts, story: FullStory, stay: Stay): Found[] {
  const { viewer, states } = facts;
  const waiting = story.deliveries.filter((delivery) => isSameStay(stayOf(facts, story, delivery), stay));
  const waits = waiting.map((delivery): Found => {
    const { cause, until } = explainWait(viewer.catalog, stay.queue, delivery, states);
    const finding = whyWaiting(facts, story, delivery);
    const skippable =
      cause !== "deadLetter" &&
      cause !== "stuck" &&
      delivery.data.transfer === undefined &&
      finding.kind !== "unsubscribed";
    return {
      stay,
      until,
      finding: skippable ? { ...finding, fixes: [...finding.fixes, offerOn("skip", stay)] } : finding,
    };
  });
  const ending = waiting.some(({ data }) => !data.shadow) ? undefined : howItEnded(facts, stay);
  const ofTopic = stay.queue.settings.type === "topic" && !stay.subscription ? publicationFindings(facts, stay) : [];
  // Where there are several copies, one sentence counts the delivered ones, in place of a sentence for each.
  const summed =
    stay.subscription &&
    ending?.kind === "delivered" &&
    stay.queue.settings.type === "topic" &&
    isSummedUp(facts, stay);
  return [...waits, ...[...(ending && !summed ? [ending] : []), ...ofTopic].map((finding) => ({ finding, stay }))];
}

function findingsOf(facts: Facts, story: FullStory): Found[] {
  // A copy in a journal is meant to stay there, so it is reported only if the viewer can see no other stay.
  const stays = staysOf(facts, story).filter(
    (stay, index) => index === 0 || eventsOf(stay, "arrived")[0]?.cause !== "journal",
  );
  const [first] = stays;
  const last = stays.at(-1);
  if (!first || !last) return [];
  const own = story === facts.stories[0];
  const erased = eventsOf(story, "erased")[0];
  if (erased) {
    const finding: Finding = {
      kind: "erased",
      says: `was erased by ${erased.by} at ${erased.at}, which cannot be undone`,
      fixes: [],
    };
    return own ? [{ finding, stay: { ...last, subscription: undefined } }] : [];
  }
  const on = (stay: Stay, findings: Finding[]): Found[] => findings.map((finding) => ({ finding, stay }));
  const farEnds = story.route.filter(
    ({ to, onward }) => onward !== "sent" && !story.events.some(({ manager }) => manager === to),
  );
  const found = [
    ...stays.flatMap((stay) => outcomes(facts, story, stay)),
    ...on(
      last,
      farEnds.map((hop) => beyondReach(story, hop)),
    ),
  ];
  const left: Finding = {
    kind: "left",
    says: `left "${last.queue.name}": ${clause(last.events.at(-1)?.summary ?? "")}`,
    fixes: [],
  };
  return [
    ...(found.length === 0 && own ? on(last, [left]) : found),
    ...stays.flatMap((stay) => on(stay, [...doubles(facts, stay), ...notes(facts, story, stay)])),
    ...on(first, own ? copies(facts, first) : []),
  ];
}

/** A command or a trigger message gets no sentence of its own: it is part of that of the message which waits for it. */
function isToldElsewhere({ awaited }: Facts, { id, properties }: FullStory): boolean {
  return properties.parent?.relation === "triggerEvent" || awaited.values().some((story) => story.id === id);
}

/** What became of a message and of those made from it, and why. The gravest comes first. */
export function findCauses(facts: Facts, scope: Scope): Cause[] {
  const stories = facts.stories.filter((story, index) => index === 0 || !isToldElsewhere(facts, story));
  const causes = stories.flatMap((story) =>
    findingsOf(facts, story).map(({ finding, stay, until = null }): Cause => {
      const { kind, says, fixes, title = KINDS[kind][1] } = finding;
      const subject = subjectOf(facts, story, stay);
      // Once it has been replayed, its own fate is only a note, and no fix is offered: a second replay would duplicate
      // it.
      const replayed =
        fixes.some(({ type }) => type === "replay") && eventsOf(story, "sent").some(({ as }) => as === "replay");
      return {
        ...{ kind, title, until, level: replayed ? "note" : levelOf(finding), summary: `${subject} ${says}.` },
        ...{ messageId: story.id, queue: stay.queue.name, manager: stay.queue.manager },
        ...{ topic: stay.queue.settings.type === "topic" || undefined, subscription: stay.subscription?.name },
        fixes: replayed ? [] : fixes.map((offered) => fixFor(facts.viewer.catalog, scope, offered)),
      };
    }),
  );
  const gravity = ({ level }: Cause): number => Level.options.indexOf(level);
  return [...new Map(causes.map((cause) => [cause.summary, cause])).values()]
    .sort((a, b) => gravity(a) - gravity(b))
    .slice(0, MAX_CAUSES);
}
