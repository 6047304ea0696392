import { setTimeout as sleep } from "node:timers/promises";
import { PgBoss } from "pg-boss";
import { asText, type Deliver, type Message, type Peer, QUEUE, RETRY_SECONDS } from "./peer.ts";

/** Two workers, so that one fetches or completes while the other calls webhooks. */
const AT_ONCE = 400;
const WORK = {
  // Whole batches of webhooks, so that none waits for another worker's jobs.
  batchSize: 200,
  burstWhenBatchFull: true,
  pollingIntervalSeconds: 0.5,
  notifyPollingIntervalSeconds: 0.5,
};

export async function openPgBoss(connectionString: string): Promise<Peer> {
  const boss = new PgBoss({ connectionString, useListenNotify: true, max: 20 });
  boss.on("error", console.error);
  await boss.start();
  await boss.createQueue(QUEUE, { notify: true });
  let closing = false;
  let loop: Promise<void> | undefined;

  // `work` waits out its polling interval after each batch of one, so this fetches by hand.
  async function fetchOneAtATime(deliver: Deliver): Promise<void> {
    while (!closing) {
      const [job] = await boss.fetch<Message>(QUEUE);
      if (job) await deliver(job.data).then(() => boss.complete(QUEUE, job.id));
      else await sleep(100);
    }
  }

  return {
    put: (message) => boss.send(QUEUE, asText(message)),
    putMany: (messages) =>
      boss.insert(
        QUEUE,
        messages.map((message) => ({ data: asText(message) })),
      ),
    putForLater: (message) => boss.send(QUEUE, asText(message), { startAfter: RETRY_SECONDS }),
    deliverSideBySide: (deliver, atOnce = AT_ONCE) =>
      boss.work<Message>(QUEUE, { ...WORK, localConcurrency: atOnce / WORK.batchSize }, async (jobs) => {
        await Promise.all(jobs.map((job) => deliver(job.data)));
      }),
    async deliverOneAtATime(deliver: Deliver): Promise<void> {
      loop = fetchOneAtATime(deliver);
    },
    readers: {
      receive: async (batchSize) =>
        (await boss.fetch<Message>(QUEUE, { batchSize })).map((job) => ({ ...job.data, receipt: job.id })),
      ack: (receipts) => boss.complete(QUEUE, receipts),
    },
    async close(): Promise<void> {
      closing = true;
      await loop;
      await boss.stop();
    },
  };
}
