import type pg from "pg";
import type { Signalbox, SignalboxError } from "../../client/index.ts";
import { inParallel } from "../features/user.ts";
import { type Account, describeNumbers, withSubscribers } from "./account.ts";
import { checkAcknowledgements } from "./acknowledgements.ts";
import { Explainer, type History } from "./explain.ts";
import type { LostLane } from "./lost-lanes.ts";
import type { Incident } from "./site.ts";
import { linesOf, type Tenants } from "./streams.ts";

export const DEAD_LETTERS = "SYSTEM.DEAD.LETTER";
const EXAMPLES = 3;

export interface Findings {
  /** Each promise that was broken. */
  broken: string[];
  /** How many repeats each cause explains. */
  causes: Map<string, number>;
  expired: number;
  /** How many acknowledgement messages came. */
  reports: number;
}

type Received = Awaited<ReturnType<Signalbox["receive"]>>[number];

async function* receiveAll(
  client: Signalbox,
  queue: string,
  manager?: string,
): AsyncIterable<Received & { n: number }> {
  for (;;) {
    const messages = await client.receive(queue, { manager, max: 1000, leaseSeconds: 3600, waitSeconds: 0 });
    if (messages.length === 0) return;
    for (const message of messages) yield { ...message, n: JSON.parse(message.body ?? "{}").n };
  }
}

function summary(what: string, examples: string[]): string[] {
  return examples.length > 0 ? [`${examples.length} × ${what}, such as ${examples.slice(0, EXAMPLES).join("; ")}`] : [];
}

/** Only a message whose time to live has passed may be a dead letter. That is then its outcome. */
async function noteDeadLetters(near: Signalbox, accounts: Account[], findings: Findings): Promise<void> {
  const wrong: string[] = [];
  for await (const { id, n, deadLetter, sentAt, arrivedAt } of receiveAll(near, DEAD_LETTERS)) {
    const account = accounts.find(({ stream }) => stream.name === deadLetter?.queue);
    const at = Date.parse(arrivedAt);
    account?.note(n, { by: "dead letter", at, succeeded: true });
    const expiresAt = Date.parse(sentAt) + (account?.stream.ttlSeconds ?? Number.POSITIVE_INFINITY) * 1000;
    if (deadLetter?.reason === "expired" && at >= expiresAt) findings.expired++;
    else wrong.push(`${id} from ${deadLetter?.queue} (${deadLetter?.reason}: ${deadLetter?.detail})`);
  }
  findings.broken.push(...summary("dead-lettered without having expired", wrong));
}

/** No message may be seen before the one ahead of it in its line has been taken, or before its delay has passed. */
function checkOrder({ stream, owed, lost, sightings, notBefore }: Account): string[] {
  const lines = linesOf(stream);
  const ahead = new Map<number, { number: number; takenAt: number }>();
  const [misordered, early]: [string[], string[]] = [[], []];
  for (const number of owed) {
    const seen = sightings.get(number);
    if (!seen?.[0] || lost.has(number)) continue;
    if (seen[0].at < (notBefore.get(number) ?? 0)) early.push(`${number}`);
    if (lines === 0) continue;
    const before = ahead.get(number % lines);
    if (before && seen[0].at < before.takenAt) misordered.push(`${number} before ${before.number}`);
    ahead.set(number % lines, { number, takenAt: seen.find(({ succeeded }) => succeeded)?.at ?? 0 });
  }
  return [...summary("out of order", misordered), ...summary("seen before its delay had passed", early)];
}

function checkItems({ stream, items, ids, lost }: Account): string[] {
  return stream.batch ? items.faults(ids.filter((_, number) => !lost.has(number))) : [];
}

async function checkLanded(tenants: Tenants, { stream, owed, lost }: Account): Promise<string[]> {
  const expected = owed.filter((number) => !lost.has(number));
  const broken: string[] = [];
  for (const { tenant, queue, manager } of stream.lands ?? []) {
    const numbers = await Array.fromAsync(receiveAll(tenants[tenant], queue, manager), ({ n }) => n);
    const landed = numbers.filter((number) => !lost.has(number));
    if (`${landed}` !== `${expected}`)
      broken.push(`${queue} holds ${describeNumbers(landed).slice(0, 200)}, not ${describeNumbers(expected)}`);
  }
  return broken;
}

function timelineOf(near: Signalbox, id: string): Promise<History> {
  return near.api.tracing.timeline.query({ id }).then(
    ({ events }) => events,
    (error: SignalboxError) => (error.code === "not_found" ? [] : Promise.reject(error)),
  );
}

/** One copy's steps, on the topic and in its subscription's queue. A timeline sums up a message's many copies. */
async function stepsOfCopy(database: pg.Pool, subscription: string, id: string): Promise<History> {
  const { rows } = await database.query<{ data: History }>(
    `select e.data from event e join definition d on d.id = coalesce(e.recipient_id, e.queue_id)
     where e.tenant_id = (select id from tenant where name = 'near') and e.message_id = $1 and d.name = $2 order by e.id`,
    [id.replace("msg_", ""), subscription],
  );
  return rows.flatMap(({ data }) => data);
}

async function checkRepeats(
  historyOf: (id: string) => Promise<History>,
  account: Account,
  explainer: Explainer,
  causes: Findings["causes"],
): Promise<string[]> {
  const unexplained = new Map<string, string[]>();
  await inParallel([...account.repeats()], async (repeat) => {
    const { number, earlier, later } = repeat;
    const history = await historyOf(`${account.ids[number]}`);
    const cause = explainer.causeOf(repeat, history);
    if (cause) return causes.set(cause, (causes.get(cause) ?? 0) + 1);
    const what = earlier.by === later.by ? `repeated to a ${later.by}` : `two outcomes (${earlier.by}, ${later.by})`;
    const examples = unexplained.get(what) ?? [];
    examples.push(
      `${number} after ${Math.round(later.at - earlier.at)} ms [${history.map(({ type }) => type).join(" ")}]`,
    );
    return unexplained.set(what, examples);
  });
  return [...unexplained].flatMap(([what, examples]) => summary(`${what} with no cause`, examples));
}

/** Compares what was acknowledged with what came out. */
export async function reconcile(
  accounts: Account[],
  tenants: Tenants,
  evidence: { incidents: Incident[]; lostLanes: LostLane[]; database: pg.Pool },
): Promise<Findings> {
  const findings: Findings = { broken: [], causes: new Map(), expired: 0, reports: 0 };
  await noteDeadLetters(tenants.near, accounts, findings);
  const { count, wrong } = await checkAcknowledgements(tenants.near, accounts);
  findings.reports = count;
  findings.broken.push(...summary("not acknowledged exactly once", wrong));
  for (const produced of accounts) {
    const explainer = new Explainer(produced, evidence.incidents, evidence.lostLanes);
    for (const account of withSubscribers([produced])) {
      const { name, subscription } = account.stream;
      const historyOf = (id: string): Promise<History> =>
        subscription ? stepsOfCopy(evidence.database, name, id) : timelineOf(tenants.near, id);
      const missing = account.missing();
      const broken = [
        ...(missing.length > 0 ? [`${missing.length} never came: ${describeNumbers(missing).slice(0, 200)}`] : []),
        ...summary("not meant for it", account.misdirected().map(String)),
        ...checkOrder(account),
        ...checkItems(account),
        ...(await checkLanded(tenants, account)),
        ...(await checkRepeats(historyOf, account, explainer, findings.causes)),
      ];
      findings.broken.push(...broken.map((promise) => `${name}: ${promise}`));
    }
  }
  return findings;
}
