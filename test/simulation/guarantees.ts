import type pg from "pg";
import type { Observed, Sent } from "./play.ts";
import type { Call } from "./stage.ts";
import { queueOf, type Story } from "./story.ts";

interface Happening {
  /** Rises in the order of commit. */
  order: number;
  /** The same for all that one commit wrote. */
  commit: string;
  queue: string;
  at: number;
  ended: boolean;
  step: { type: string; by?: string; cause?: string; reason?: string; as?: string; child?: string };
}

/** A message, with its calls and its stored history on the story's queue. */
interface Life extends Sent {
  calls: Call[];
  history: Happening[];
  endings: Happening[];
  redriven: boolean;
  forwards: number;
  /** The order of the first report that its command had exited with 0. */
  ranWell: number;
}

interface Facts {
  story: Story;
  seen: Observed;
  lives: Life[];
  /** The main trigger removed what it matched, all through the story. */
  retrieving: boolean;
}

export const succeeded = ({ status }: Call) => status === 204;
const callsBy = (life: Life, trigger: string) => life.calls.filter((call) => call.caller === trigger);
const isReceive = (it?: Happening) => it?.step.type === "received";
const consumedByTrigger = ({ step }: Happening) => step.type === "consumed" && step.by === "trigger";
const wasTransactional = ({ story, seen }: Facts) =>
  story.processing === "transactional" || (story.processing === "retrieve" && seen.toggled.has("processing"));
const alwaysSerialized = ({ story, seen }: Facts) =>
  !seen.toggled.has("serialized") &&
  (story.serialized || (story.processing === "transactional" && !seen.toggled.has("processing")));

/** Earlier and later messages that must keep their order. One that a rule left, or that was redriven, need not. */
function pairs(lives: Life[], together: (a: Life, b: Life) => boolean): [Life, Life][] {
  const bound = lives.filter(({ rare, redriven, overruled }) => !rare && !redriven && !overruled);
  return bound.flatMap((a, at) => bound.slice(at + 1).flatMap((b): [Life, Life][] => (together(a, b) ? [[a, b]] : [])));
}

const sameGroup = (a: Life, b: Life) => a.group !== undefined && a.group === b.group;

/** Whether a later message's calls began too soon. A dead worker's call may still arrive late, or be answered late. */
export function overtakes(later: Call[], earlier: Call[], killed: boolean): boolean {
  const first = later[0]?.began ?? Number.POSITIVE_INFINITY;
  return killed ? (earlier[0]?.began ?? 0) > first : earlier.some(({ ended = 0 }) => ended > first);
}

function overtakings({ seen }: Facts, trigger: string, ordered: [Life, Life][]): string[] {
  return ordered
    .filter(([a, b]) => overtakes(callsBy(b, trigger), callsBy(a, trigger), seen.killed))
    .map(([a, b]) => `${trigger} began ${b.number} before it was done with ${a.number}`);
}

/** docs/delivery-guarantees.md, line by line. Each gives what breaks it. */
const guarantees: Record<string, (facts: Facts) => (string | false)[]> = {
  "work goes on": ({ seen }) => seen.complaints,

  "every stay in the queue has one ending in its history": ({ lives }) =>
    lives.map(({ number, history, endings }) => {
      const stays = 1 + history.filter(({ step }) => step.type === "arrived" && step.cause === "redrive").length;
      const copies = history.filter(({ step, ended }) => step.type === "deadLettered" && !ended).length;
      return (
        (endings.length > stays || endings.length < Math.max(1, stays - copies)) &&
        `${number} ended ${endings.length} times`
      );
    }),

  "a call that succeeded decides the outcome": (facts) =>
    facts.lives.map((life) => {
      const { seen, story, retrieving } = facts;
      const heldOpen =
        life.also === "command" || (life.also === "forward" && story.withPeek && wasTransactional(facts));
      if (!retrieving || seen.killed || life.overruled || heldOpen || !callsBy(life, "main").some(succeeded))
        return false;
      const delivered = life.history.find(
        ({ step }) => step.type === "attempt" && "delivered" in step && step.delivered && isMain(step),
      );
      const next = life.endings.find(({ order }) => order >= (delivered?.order ?? 0));
      return (
        !(delivered && next && consumedByTrigger(next)) &&
        `${life.number} was delivered, and then ${JSON.stringify(next?.step)}`
      );
    }),

  "a trigger consumes only what all its actions have succeeded on": ({ lives, retrieving }) =>
    lives.map((life) => {
      const consumed = life.endings.find(consumedByTrigger);
      if (!retrieving || !consumed) return false;
      if (!callsBy(life, "main").some(succeeded)) return `${life.number} had no good call`;
      if (life.also === "command" && life.ranWell > consumed.order) return `${life.number} had no good run`;
      return life.also === "forward" && life.forwards === 0 && `${life.number} was not forwarded`;
    }),

  "a rule that cannot be evaluated holds back those that it might have stopped": ({ lives }) =>
    lives.map((life) => life.also === "undecidable" && callsBy(life, "main").length > 0 && `${life.number} was sent`),

  "a forward is made once": ({ lives, retrieving }) =>
    lives.map(
      ({ number, forwards, redriven }) =>
        forwards > 1 && (retrieving || !redriven) && `${number} was forwarded ${forwards} times`,
    ),

  "no call is repeated without a fault": (facts) =>
    facts.lives.flatMap((life) =>
      ["main", "peek"].map((trigger) => {
        const { seen, retrieving } = facts;
        const afresh = life.overruled || (life.redriven && (trigger === "peek" || !retrieving));
        const repeated = callsBy(life, trigger).slice(0, -1).some(succeeded);
        const rolledBack = trigger === "main" && life.also === "command" && seen.toggled.has("processing");
        return repeated && !seen.killed && !afresh && !rolledBack && `${trigger} called ${life.number} again`;
      }),
    ),

  "a group keeps its order for triggers": (facts) => {
    // A serialized queue ends the message that it has begun, before a trigger that is enabled again sees earlier ones.
    const resumedBehindHead =
      facts.seen.toggled.has("peek") && (facts.story.serialized || facts.story.reshaped || wasTransactional(facts));
    const triggers = resumedBehindHead ? ["main"] : ["main", "peek"];
    return triggers.flatMap((trigger) => overtakings(facts, trigger, pairs(facts.lives, sameGroup)));
  },

  "a group has one message or one run out at a time, in order": ({ lives, retrieving, story }) =>
    pairs(lives, sameGroup).map(([a, b]) => {
      const inRun = (out: Happening) =>
        story.sqs === "fifo" &&
        a.history.some((it) => isReceive(it) && it.commit === out.commit && it.order < out.order);
      const out = b.history.find((it) =>
        isReceive(it) ? !inRun(it) : retrieving && it.step.type === "attempt" && isMain(it.step),
      );
      return (
        (out?.order ?? Number.POSITIVE_INFINITY) < (a.endings[0]?.order ?? 0) &&
        `${b.number} went out before ${a.number} had ended`
      );
    }),

  "a message has one lease at a time": ({ lives }) =>
    lives.map(({ number, history }) => {
      const turns = history.filter((it) => isReceive(it) || it.step.type === "backedOut" || it.ended);
      return turns.some((it, at) => at > 0 && isReceive(it) && isReceive(turns[at - 1])) && `${number} had two`;
    }),

  // A late delete leaves alone what has gone to a retrieving trigger, or become a dead letter.
  "a delete is for good, however late": ({ lives, seen, story }) => {
    const neverRetrieved = story.processing === "peek" && !seen.toggled.has("processing");
    const readersOnly = neverRetrieved || (!story.startsEnabled && !seen.toggled.has("main"));
    return seen.cameBack.map((number) => readersOnly && !lives[number]?.redriven && `${number} came back`);
  },

  "a serialized trigger takes one message at a time, in order": (facts) => {
    if (!alwaysSerialized(facts)) return [];
    const calls = facts.seen.calls.filter(({ caller }) => caller === "main");
    const overlaps = calls.map(
      ({ number, began }, at) => !facts.seen.killed && began < (calls[at - 1]?.ended ?? 0) && `${number} overlapped`,
    );
    return [
      ...overlaps,
      ...overtakings(
        facts,
        "main",
        pairs(facts.lives, () => facts.story.plain),
      ),
    ];
  },

  "delays and times to live are kept": ({ lives }) =>
    lives.map(({ number, at, delaySeconds = 0, ttlSeconds, calls, history, redriven }) => {
      const asked = redriven || history.some(({ step }) => step.type === "retryRequested" || step.type === "erased");
      const taken = [...calls, ...history.filter(({ step }) => step.type === "received")];
      if (!asked && taken.some((it) => it.at < at + delaySeconds * 1000))
        return `${number} came before its delay was over`;
      const expiry = history.find(({ step }) => step.reason === "expired");
      return (
        expiry !== undefined &&
        expiry.at < at + (ttlSeconds ?? Number.POSITIVE_INFINITY) * 1000 &&
        `${number} expired early`
      );
    }),

  "a peek trigger sees every message": ({ lives, story, seen }) =>
    lives.map((life) => {
      const owed = story.withPeek && !seen.toggled.has("peek") && !life.overruled && life.ttlSeconds === undefined;
      return owed && callsBy(life, "peek").length === 0 && `${life.number} was not peeked at`;
    }),
};

function isMain(step: object): boolean {
  return "endpointName" in step && step.endpointName === "main";
}

async function livesOf(pool: pg.Pool, { tenantId, sent, calls }: Observed, queueName: string): Promise<Life[]> {
  const { rows: names } = await pool.query("select id, name from definition where tenant_id = $1", [tenantId]);
  const nameOf = new Map(names.map(({ id, name }) => [id, name]));
  const { rows } = await pool.query(
    `select 'msg_' || replace(message_id::text, '-', '') as id, id as "order", xmin::text as commit, queue_id, at, ended, data
     from event where tenant_id = $1 order by "order"`,
    [tenantId],
  );
  return sent.map((message) => {
    const all: Happening[] = rows
      .filter(({ id }) => id === message.id)
      .flatMap(({ order, commit, queue_id, at, ended, data }) =>
        data.map((step: { endpoint?: number }, index: number) => ({
          ...{ order, commit, at, queue: nameOf.get(queue_id), ended: ended && index === data.length - 1 },
          step: { ...step, endpointName: nameOf.get(step.endpoint) },
        })),
      );
    const history = all.filter(({ queue }) => queue === queueName);
    const commands = history.flatMap(({ step }) => (step.as === "command" ? `msg_${step.child}` : []));
    const ran = rows.find(
      ({ id, data }) => commands.includes(id) && data.some(({ outcome }) => outcome === "succeeded"),
    );
    return {
      ...message,
      ranWell: ran?.order ?? Number.POSITIVE_INFINITY,
      calls: calls.filter(({ number }) => number === message.number),
      history,
      endings: history.filter(({ ended }) => ended),
      redriven: history.some(({ step }) => step.cause === "redrive"),
      forwards: all.filter(({ queue, step }) => queue === "out" && step.cause === "forward").length,
    };
  });
}

/** Each broken guarantee, with the first thing that broke it, and the histories of the messages that this names. */
export async function brokenGuarantees(pool: pg.Pool, story: Story, seen: Observed): Promise<string[]> {
  const retrieving =
    story.processing === "retrieve" || (story.processing === "transactional" && !seen.toggled.has("processing"));
  const facts = { story, seen, retrieving, lives: await livesOf(pool, seen, queueOf(story)) };
  return Object.entries(guarantees).flatMap(([name, check]) => {
    const breach = check(facts).find((it) => it !== false);
    if (breach === undefined) return [];
    const named = facts.lives.filter(({ number }) => breach.match(/\b\d+\b/g)?.includes(`${number}`));
    const told = named.map(({ number, history, calls }) => {
      const steps = history.map(({ order, step }) => `${order}:${step.type}${step.reason ? `(${step.reason})` : ""}`);
      const made = calls.map(({ caller, began, ended, status }) => `${caller} ${began}-${ended} ${status}`);
      return `\n  ${number}: ${steps.join(" ")}; calls: ${made.join(", ")}`;
    });
    return `${name}: ${breach}${told.join("")}`;
  });
}
