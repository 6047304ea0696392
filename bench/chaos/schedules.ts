import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import { Signalbox } from "../../client/index.ts";
import { temporaryFolder } from "../machine/temporary-folder.ts";
import { atLeast } from "./options.ts";
import { ServerProcess } from "./server-process.ts";
import { admin, type Site, startDatabase } from "./site.ts";

const MINUTE_MS = 60_000;
/** The rest of each minute is calm, so that no time is skipped and every one must have its message. */
const FAULTS_FOR_MS = 30_000;
/** Longer than a claim, so that another worker takes over, and the frozen one then tries the same times. */
const FREEZE_MS = 7000;
const QUEUES = ["a", "b", "c"];

const { count, minutes } = new Command("npm run chaos:schedules --")
  .description(
    "Runs schedules every minute on three workers, which are killed, frozen and cut off from the database while they put. Then checks that each time gave one message.",
  )
  .option("--count <number>", "how many schedules", atLeast(1), 5000)
  .option("--minutes <number>", "how many times each is to run", atLeast(1), 5)
  .parse()
  .opts<{ count: number; minutes: number }>();

await using resources = new AsyncDisposableStack();
const dataDirectory = join(await temporaryFolder(resources), "data");
const database = await startDatabase(resources, dataDirectory);
const site: Site = { dataDirectory, database, replaced: [], fenced: false, incidents: [], complaints: [] };
const { token } = JSON.parse(await admin(site, "create-tenant", "chaos"));
const web = await ServerProcess.create(resources, site, "web");
const workers = await Promise.all([1, 2, 3].map(() => ServerProcess.create(resources, site, "worker")));
await Promise.all([web, ...workers].map((server) => server.start()));
const client = resources.use(new Signalbox({ url: web.url, token }));

const names = Array.from({ length: count }, (_, n) => `job-${n}`);
const apply = (enabled: boolean): Promise<unknown> =>
  client.request("POST", "/v1/configuration/apply", {
    file: JSON.stringify({
      version: 1,
      queues: QUEUES.map((name) => ({ name })),
      schedules: names.map((name, n) => ({ name, cron: "* * * * *", queue: QUEUES[n % QUEUES.length], enabled })),
    }),
  });

async function depth(): Promise<number> {
  const queues = await Promise.all(QUEUES.map((name) => client.api.queues.get.query({ name })));
  return queues.reduce((sum, queue) => sum + queue.depth, 0);
}

const tally = { kills: 0, cuts: 0, freezes: 0 };

/** Strikes all three workers in different ways, in turns, since any of them may be the one that is putting. */
async function strike(): Promise<void> {
  const [killed, cut, frozen] = workers.map((_, n) => workers[(n + tally.kills) % workers.length] as ServerProcess);
  const freezes = tally.kills++ % 2 === 0;
  cut?.proxy.cut();
  tally.cuts++;
  if (freezes) {
    tally.freezes++;
    frozen?.signal("SIGSTOP");
  }
  const thaw = freezes && sleep(FREEZE_MS).then(() => frozen?.signal("SIGCONT"));
  await Promise.all([killed?.end("SIGKILL").then(() => killed.start()), thaw]);
}

await apply(true);
const first = Math.ceil((Date.now() + 5000) / MINUTE_MS) * MINUTE_MS;
const times = Array.from({ length: minutes }, (_, n) => first + n * MINUTE_MS);
for (const time of times) {
  await sleep(time - 1000 - Date.now());
  let seen = await depth();
  const expected = seen + count;
  while (seen < expected && Date.now() < time + MINUTE_MS - 2000) {
    const now = await depth();
    // Only while messages are being put, so that each fault meets commits.
    const striking = now > seen && now < expected && Date.now() < time + FAULTS_FOR_MS;
    await (striking ? strike() : sleep(10));
    seen = now;
  }
  console.log(
    `${new Date(time).toISOString()}: done after ${(Date.now() - time) / 1000} s, with ${tally.kills} kills so far`,
  );
}
await apply(false);

const counts = new Map(times.flatMap((time) => names.map((name) => [`${name} ${new Date(time).toISOString()}`, 0])));
for (const queue of QUEUES) {
  for (let taken = 1; taken > 0; ) {
    const messages = await client.receive(queue, { max: 1000, leaseSeconds: 3600 });
    for (const key of messages.map(({ headers }) => `${headers.schedule} ${headers["schedule-time"]}`))
      counts.set(key, (counts.get(key) ?? 0) + 1);
    taken = messages.length;
  }
}
const wrong = [...counts]
  .filter(([, messages]) => messages !== 1)
  .map(([key, messages]) => `${key}: ${messages} messages`);
const faults = [...wrong, ...site.complaints, ...(tally.kills === 0 ? ["No fault met a run. Raise --count."] : [])];
console.log(`${counts.size} times, ${tally.kills} kills, ${tally.cuts} cuts and ${tally.freezes} freezes.`);
console.log(
  faults.length === 0 ? "Each time gave one message." : `${faults.length} faults:\n${faults.slice(0, 20).join("\n")}`,
);
process.exitCode = faults.length === 0 ? 0 : 1;
