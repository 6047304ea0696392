import type pg from "pg";
import { overtakes, succeeded } from "./guarantees.ts";
import { CROWD, type Published, type Subscriber, TOPIC } from "./play-topic.ts";
import type { Call, Seen } from "./stage.ts";
import { CONDITIONS, LABELS, SMALL_DEPTH, type Terms, type TopicStory } from "./topic-story.ts";

/** `key` is the subscriber whose copy it was, or the topic for a message that had yet to be copied. */
interface Letter {
  id: string;
  key: string;
  reason: string;
  at: number;
}

/** A message that is on a subscriber's queue at the end. */
interface Landing {
  id: string;
  key: string;
  seq: number;
  group: string | null;
  at: number;
}

/** What one subscriber had of one message. */
interface Share {
  message: Published;
  subscriber: Subscriber;
  name: string;
  /** Under each of the terms that the message may have gone by. */
  verdicts: (boolean | "error")[];
  calls: Call[];
  landings: Landing[];
  letters: Letter[];
}

interface Facts {
  story: TopicStory;
  seen: Seen<Published>;
  shares: Share[];
  landings: Landing[];
}

function verdictOf(message: Published, subscriber: Subscriber, terms: Terms | undefined): boolean | "error" {
  const theirs = message.customer === subscriber.customer && message.generation === subscriber.generation;
  if (!terms || !(subscriber.customer === null || message.customer === "*" || theirs)) return false;
  const wanted: string[] = LABELS[terms.labels].wanted;
  return wanted.includes(message.label) && CONDITIONS[terms.condition].judge(message);
}

function isOwed({ message, subscriber, verdicts, letters }: Share): boolean {
  const discarded = subscriber.deleted && (subscriber.kind === "webhook" || letters.length > 0);
  return verdicts.every((verdict) => verdict === true) && !message.overruled && !discarded;
}

/** A condition that could not be evaluated is tested again after a redrive, as it then is. */
function isAllowed({ message, subscriber, verdicts }: Share): boolean {
  const later = verdicts.includes("error") ? subscriber.allTerms : [];
  return verdicts.includes(true) || later.some((terms) => verdictOf(message, subscriber, terms) === true);
}

function hasCause({ message, subscriber, verdicts, calls }: Share, { reason, at }: Letter, killed: boolean): boolean {
  if (reason === "expired") return at >= message.at + (message.ttlSeconds ?? Number.POSITIVE_INFINITY) * 1000;
  if (reason === "undeliverable") return subscriber.allTerms.some(({ maxDepth }) => maxDepth === SMALL_DEPTH);
  if (reason === "retriesExhausted") return killed || calls.filter((call) => !succeeded(call)).length >= 3;
  return reason === "ruleError" ? verdicts.includes("error") : reason === "skipped" && message.overruled === true;
}

/** Earlier and later messages of one group for one subscriber. One that was redriven has gone to the back. */
function pairs(shares: Share[]): [Share, Share][] {
  const bound = shares.filter(({ message, letters }) => message.group && !message.overruled && letters.length === 0);
  const lines = Map.groupBy(bound, ({ subscriber, message }) => `${subscriber.key} ${message.group}`);
  return [...lines.values()].flatMap((line) =>
    line.flatMap((a, at) => line.slice(at + 1).map((b): [Share, Share] => [a, b])),
  );
}

/** The part on topics of docs/delivery-guarantees.md, line by line. Each gives what breaks it. */
const guarantees: Record<string, (facts: Facts) => (string | false)[]> = {
  "work goes on, and no subscription holds up another": ({ seen }) => seen.complaints,

  "a subscription that matched throughout gets the message": ({ shares }) =>
    shares.map((it) => isOwed(it) && !it.calls.some(succeeded) && it.landings.length === 0 && `${it.name} never came`),

  "a subscription that never matched gets nothing": ({ shares }) =>
    shares.map((it) => it.calls.length + it.landings.length > 0 && !isAllowed(it) && `${it.name} came`),

  "a queue gets its copy once, with the sender's group": ({ shares }) =>
    shares.map(({ name, message, landings }) => {
      const groups = landings.map(({ group }) => group ?? undefined);
      return (groups.length > 1 || groups.some((it) => it !== message.group)) && `${name} came in [${groups}]`;
    }),

  "a message for very many subscriptions reaches each once": ({ story: { crowd = 0 }, seen, landings }) =>
    seen.sent.map(({ id, number, forCrowd, overruled }) => {
      const owed = forCrowd ? crowd : 0;
      const { length } = landings.filter((it) => it.id === id && it.key === CROWD);
      return (length > owed || (length < owed && !overruled)) && `${number} reached ${length} of ${owed}`;
    }),

  "no call is repeated without a fault": ({ shares, seen }) =>
    shares.map(
      ({ name, message, calls }) =>
        calls.slice(0, -1).some(succeeded) && !seen.killed && !message.overruled && `${name} was called again`,
    ),

  "a group keeps its order for each subscription": ({ shares, seen }) =>
    pairs(shares).map(([a, b]) => {
      const landedFirst = (b.landings[0]?.seq ?? Number.POSITIVE_INFINITY) < (a.landings[0]?.seq ?? 0);
      return (landedFirst || overtakes(b.calls, a.calls, seen.killed)) && `${b.name} overtook ${a.message.number}`;
    }),

  "delays are kept": ({ shares, story }) =>
    shares.map(({ name, message: { at, delaySeconds = 0 }, calls, landings, letters }) => {
      const asked = letters.length > 0 || story.steps.some((step) => step.do === "recover" && step.how === "retry");
      return !asked && [...calls, ...landings].some((it) => it.at < at + delaySeconds * 1000) && `${name} came early`;
    }),

  "every dead letter has its cause": ({ shares, seen }) =>
    shares.flatMap((share) =>
      share.letters.map((letter) => !hasCause(share, letter, seen.killed) && `${share.name} was ${letter.reason}`),
    ),
};

/** Each broken guarantee, with the first thing that broke it. */
export async function brokenTopicGuarantees(
  pool: pg.Pool,
  story: TopicStory,
  seen: Seen<Published>,
  subscribers: Subscriber[],
): Promise<string[]> {
  const id = "'msg_' || replace(message_id::text, '-', '') as id";
  const { rows: letters } = await pool.query<Letter>(
    `select ${id}, coalesce(s.settings->>'description', q.name) as key, step->>'reason' as reason, e.at
     from event e join definition q on q.id = e.queue_id left join definition s on s.id = e.recipient_id,
       json_array_elements(e.data) step where e.tenant_id = $1 and step->>'type' = 'deadLettered'`,
    [seen.tenantId],
  );
  const { rows: landings } = await pool.query<Landing>(
    `select ${id}, q.name as key, seq, group_key as "group", arrived_at as at
     from delivery d join definition q on q.id = d.queue_id where d.tenant_id = $1`,
    [seen.tenantId],
  );
  const shares = subscribers.flatMap((subscriber) =>
    seen.sent.map((message): Share => {
      const { key } = subscriber;
      return {
        ...{ message, subscriber, name: `${message.number} for ${key}` },
        verdicts: message.met.map((terms) => verdictOf(message, subscriber, terms.get(subscriber))),
        calls: seen.calls.filter(({ caller, number }) => caller === key && number === message.number),
        landings: landings.filter((it) => it.id === message.id && it.key === key),
        letters: letters.filter((it) => it.id === message.id && (it.key === key || it.key === TOPIC)),
      };
    }),
  );
  return Object.entries(guarantees).flatMap(([name, check]) => {
    const breach = check({ story, seen, shares, landings }).find((it) => it !== false);
    if (breach === undefined) return [];
    const { verdicts, calls, letters } = shares.find((it) => breach.startsWith(`${it.name} `)) ?? {};
    return `${name}: ${breach}\n  ${JSON.stringify({ verdicts, calls, letters })}`;
  });
}
