import { Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import { serve } from "./front.ts";
import { asText, type Deliver, type Message, type Peer, QUEUE, WEBHOOK_CONNECTIONS } from "./peer.ts";

await serve(async (url: string): Promise<Peer> => {
  const connect = (): Redis => new Redis(url, { maxRetriesPerRequest: null });
  const queue = new Queue<Message>(QUEUE, { connection: connect(), defaultJobOptions: { removeOnComplete: true } });
  let worker: Worker<Message> | undefined;

  async function work(deliver: Deliver, concurrency: number): Promise<void> {
    worker = new Worker<Message>(QUEUE, (job) => deliver(job.data), { connection: connect(), concurrency });
    await worker.waitUntilReady();
  }

  return {
    put: (message) => queue.add(QUEUE, asText(message)),
    putMany: (messages) => queue.addBulk(messages.map((data) => ({ name: QUEUE, data }))),
    deliverSideBySide: (deliver) => work(deliver, WEBHOOK_CONNECTIONS),
    deliverOneAtATime: (deliver) => work(deliver, 1),
    close: async () => worker?.close(),
  };
});
