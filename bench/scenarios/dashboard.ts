import type { Bench, Measure } from "../bench.ts";
import { dashboardQueries, type Subject } from "../features/dashboard-queries.ts";
import { queueNames, settingsFile } from "../features/settings-features.ts";
import { expectCount, inParallel, orders, User, until } from "../features/user.ts";
import { sampleLatency } from "../measures/latency.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const CONSUMED_SHARE = 0.45;
const DEAD_SHARE = 0.05;

interface Filled {
  user: User;
  subject: Subject;
  description: string;
}

export async function dashboard(bench: Bench): Promise<Result> {
  const large = await fill(bench, "large", bench.sized(1000), 1000);
  const small = await fill(bench, "small", 10, 100);
  const title = `The dashboard's queries: ${small.description} (small), ${large.description} (large)`;
  const result: Result = { title, figures: {}, verdicts: [] };
  for (const [name, query] of Object.entries(dashboardQueries)) {
    const timing = ({ user, subject }: Filled): Measure => {
      const time = async (): Promise<number> => {
        const start = performance.now();
        if ((await query(user.api, subject)).length === 0) throw new Error(`${name} found nothing.`);
        return performance.now() - start;
      };
      return (seconds) => sampleLatency(seconds, time);
    };
    const turns = { [`${name}, small`]: timing(small), [`${name}, large`]: timing(large) };
    Object.assign(result.figures, await bench.inTurns({ share: 0.08 }, turns));
    result.verdicts.push(
      ...judgeRatios(result.figures, `${name}, large`, "p50", { [`${name}, small`]: { atMost: 3 } }),
    );
  }
  return result;
}

/** An installation at rest, in which each queue has messages that were consumed, are dead and still wait. */
async function fill(bench: Bench, label: string, queues: number, each: number): Promise<Filled> {
  const description = `${(queues * each).toLocaleString("en-GB")} messages in ${queues.toLocaleString("en-GB")} queues`;
  console.error(`  putting ${description}`);
  const user = new User(await bench.freshTenant(label));
  const { api } = user;
  const from = new Date().toISOString();
  const names = queueNames(queues);
  const [consumed, dead] = [Math.round(each * CONSUMED_SHARE), Math.round(each * DEAD_SHARE)];
  const waiting = each - consumed - dead;
  await inParallel(names, async (name) => {
    await user.tenant.addQueue(name, { backoutThreshold: 1 });
    await user.putAll(name, orders(each));
    await user.take(name, consumed, "ack");
    await user.take(name, dead, "release");
  });
  await api.configuration.import.mutate({ file: settingsFile(queues, user) });
  for (const name of names) {
    await until(`the trigger of ${name}`, async () => (await api.queues.get.query({ name })).unmatched === waiting);
  }
  await until("the first samples", async () => {
    const { oldest, totals } = await api.monitoring.overview.query({});
    return oldest.length > 0 && totals.depth >= waiting * queues;
  });
  expectCount("dead letters", (await api.browsing.deadLetters.query({})).depth, dead * queues);
  const name = names[0] ?? "";
  const [message] = (await api.browsing.peek.query({ name })).messages;
  return { user, description, subject: { name, from, id: message?.id ?? "" } };
}
