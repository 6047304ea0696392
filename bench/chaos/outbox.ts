import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import { COMMAND, startInstallation } from "../pipelines/installation.ts";
import { startApplication } from "../pipelines/outbox.ts";
import { atLeast } from "./options.ts";
import { chance, pick } from "./random.ts";

const QUEUES = ["orders", "invoices", "mail"];
const WRITERS = 12;
const GROUPS_OF_A_WRITER = 40;
/** Longer than a relay's lease, so that the other takes over. */
const FREEZE_MS = 4500;
const PATIENCE_MS = 60_000;

const { seed, rows, kills } = new Command("npm run chaos:outbox --")
  .description(
    "Writes to an outbox from concurrent transactions while two relays are killed and frozen. Then checks that each committed row arrived once, in its group's order.",
  )
  .option("--seed <number>", "decides the transactions and the faults", atLeast(0), 1)
  .option("--rows <count>", "how many rows to commit", atLeast(1), 100_000)
  .option("--kills <count>", "how often a relay is killed; every fifth time one is frozen too", atLeast(1), 20)
  .parse()
  .opts<{ seed: number; rows: number; kills: number }>();

await using resources = new AsyncDisposableStack();
const tenant = await (await startInstallation(resources)).createTenant("chaos");
for (const queue of QUEUES) await tenant.addQueue(queue);
const { pool, env } = await startApplication(resources, tenant);

/** A body is its group and its place there. These are the places that each group has committed and received. */
const [committed, received] = [new Map<string, number>(), new Map<string, number>()];
const tally = { committed: 0, received: 0, rolledBack: 0, slow: 0, refused: 0, kills: 0, killsInBatch: 0, freezes: 0 };
const faults: string[] = [];

/** Each group has one writer, as if the application locked the thing that the group stands for. */
async function write(writer: number): Promise<void> {
  const client = await pool.connect();
  for (let turn = 0; tally.committed < rows; turn++) {
    // The rows are spread over the kills, so that each kill meets traffic.
    while (tally.committed > (rows * (tally.kills + 1)) / (kills + 1)) await sleep(5);
    const roll = (what: string | number): number => chance(seed, writer, turn, what);
    const rolledBack = roll("rollback") < 0.1;
    const count = Math.min(1 + Math.floor(roll("count") * 20), rows - tally.committed);
    tally[rolledBack ? "rolledBack" : "committed"] += count;
    const batch = Array.from({ length: count }, (_, index) => {
      const number = Math.floor(roll(index) * GROUPS_OF_A_WRITER);
      const group = `${writer}-${number}`;
      if (!rolledBack) committed.set(group, (committed.get(group) ?? 0) + 1);
      return {
        queue: QUEUES[number % QUEUES.length],
        group,
        body: `${group} ${rolledBack ? "rolled-back" : committed.get(group)}`,
      };
    });
    await client.query("begin");
    await client.query(
      `insert into signalbox_outbox (queue, group_key, body)
       select * from json_to_recordset($1) r(queue text, "group" text, body text)`,
      [JSON.stringify(batch)],
    );
    if (!rolledBack && roll("refused") < 0.003) {
      tally.refused++;
      await client.query("insert into signalbox_outbox (queue, priority, body) values ($1, 99, 'refused')", [
        pick(QUEUES, roll("queue")),
      ]);
    }
    const slow = roll("slow") < 0.02;
    if (slow) tally.slow++;
    await sleep(slow ? roll("how slow") * 2000 : roll("pace") * 40);
    await client.query(rolledBack ? "rollback" : "commit");
  }
  client.release();
}

async function read(queue: string): Promise<number> {
  const { messages } = await tenant.call<{ messages: { body: string; receipt: string }[] }>(
    "POST",
    `queues/${queue}/receive`,
    { max: 1000, waitSeconds: 1 },
  );
  for (const { body } of messages) {
    const [group = "", place] = body.split(" ");
    const expected = (received.get(group) ?? 0) + 1;
    if (place !== `${expected}`) faults.push(`"${body}" arrived where number ${expected} of its group was due.`);
    received.set(group, Number(place));
  }
  tally.received += messages.length;
  if (messages.length > 0)
    await tenant.call("POST", `queues/${queue}/ack`, { receipts: messages.map(({ receipt }) => receipt) });
  return messages.length;
}

function startRelay(): ChildProcess {
  const relay = spawn(process.execPath, [COMMAND, "outbox", "relay"], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  relay.stdout.on("data", (text: Buffer) => text.includes("restored") && faults.push(`A relay said: ${text}`));
  return relay.on("exit", (code) => code === null || faults.push(`A relay ended by itself, with code ${code}.`));
}

async function countRows(condition: string): Promise<number> {
  return Number((await pool.query(`select count(*) from signalbox_outbox where ${condition}`)).rows[0].count);
}

/** Waits for a batch that has just been stamped, so that a fault is likely to strike in the middle of one. */
async function batchBegins(): Promise<boolean> {
  for (const deadline = performance.now() + 5000; performance.now() < deadline; await sleep(2))
    if (await countRows("batch_number is not null and batch_renewed_at > clock_timestamp() - interval '20 ms'"))
      return true;
  return false;
}

const relays = [startRelay(), startRelay()];
resources.defer(() => relays.forEach((relay) => void relay.kill("SIGKILL")));

async function causeFaults(): Promise<void> {
  while (tally.kills < kills) {
    const roll = (what: string): number => chance(seed, "fault", tally.kills, what);
    await sleep(500 + roll("pause") * 1000);
    const index = Math.floor(roll("which") * 2);
    const [victim, other] = [relays[index], relays[1 - index]] as [ChildProcess, ChildProcess];
    if (await batchBegins()) tally.killsInBatch++;
    await sleep(roll("moment") * 10);
    if (victim.kill("SIGKILL")) await once(victim, "exit");
    relays[index] = startRelay();
    if (++tally.kills % 5 > 0) continue;
    await batchBegins();
    other.kill("SIGSTOP");
    await sleep(FREEZE_MS);
    other.kill("SIGCONT");
    tally.freezes++;
  }
}

let relayed = false;
const reading = QUEUES.map(async (queue) => {
  for (let last = false; (await read(queue)) > 0 || !last; ) last = relayed;
});
await Promise.all([causeFaults(), ...Array.from({ length: WRITERS }, (_, writer) => write(writer))]);
for (
  const deadline = performance.now() + PATIENCE_MS;
  performance.now() < deadline && (await countRows("error is null")) > 0;
)
  await sleep(200);
relayed = true;
await Promise.all(reading);

for (const [group, count] of committed)
  if (received.get(group) !== count)
    faults.push(`The group ${group} committed ${count} rows, and ${received.get(group) ?? 0} arrived.`);
const [left, setAside] = [await countRows("true"), await countRows("body = 'refused' and error like 'priority: %'")];
if (left !== tally.refused || setAside !== left)
  faults.push(`${left} rows are left and ${setAside} set aside, where ${tally.refused} were to be.`);

console.log(
  `${tally.committed} rows were committed and ${tally.rolledBack} rolled back. ${tally.slow} transactions were slow.`,
);
console.log(
  `Relays were killed ${tally.kills} times, ${tally.killsInBatch} of them just after a batch began, and frozen ${tally.freezes} times.`,
);
console.log(`${tally.received} messages arrived. ${setAside} more rows were set aside with their cause.`);
console.log(faults.slice(0, 20).join("\n") || "Each committed row arrived once, in its group's order.");
process.exitCode = faults.length > 0 ? 1 : 0;
