import { Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import { serve } from "./front.ts";
import { asText, type Deliver, type Message, type Peer, QUEUE, RETRY_SECONDS, WEBHOOK_CONNECTIONS } from "./peer.ts";

await serve(async (url: string): Promise<Peer> => {
  const connect = (): Redis => new Redis(url, { maxRetriesPerRequest: null });
  const queue = new Queue<Message>(QUEUE, { connection: connect(), defaultJobOptions: { removeOnComplete: true } });
  let worker: Worker<Message> | undefined;

  async function work(deliver: Deliver, concurrency: number): Promise<void> {
    worker = new Worker<Message>(QUEUE, async (job) => void (await deliver(job.data)), {
      connection: connect(),
      concurrency,
    });
    await worker.waitUntilReady();
  }

  return {
    put: (message) => queue.add(QUEUE, asText(message)),
    putMany: (messages) => queue.addBulk(messages.map((message) => ({ name: QUEUE, data: asText(message) }))),
    putForLater: (message) => queue.add(QUEUE, asText(message), { delay: RETRY_SECONDS * 1000 }),
    deliverSideBySide: (deliver, atOnce = WEBHOOK_CONNECTIONS) => work(deliver, atOnce),
    deliverOneAtATime: (deliver) => work(deliver, 1),
    close: async () => worker?.close(),
  };
});
