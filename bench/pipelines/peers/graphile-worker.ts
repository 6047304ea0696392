import { Logger, makeWorkerUtils, type Runner, run } from "graphile-worker";
import { serve } from "./front.ts";
import { asText, type Deliver, type Message, type Peer, QUEUE, RETRY_SECONDS, WEBHOOK_CONNECTIONS } from "./peer.ts";

/** The batching that its performance guide measures with. */
const BATCHED = {
  maxPoolSize: 25,
  localQueue: { size: 500 },
  completeJobBatchDelay: 0,
  failJobBatchDelay: 0,
};
/** One connection listens. With only one more, each job's completion commits before the next job is fetched. */
const ONE_AT_A_TIME = { concurrentJobs: 1, maxPoolSize: 2 };

// By default it writes a line for every job.
const logger = new Logger(() => (level, message) => level === "error" && console.error(message));

await serve(async (connectionString: string): Promise<Peer> => {
  const producer = await makeWorkerUtils({ connectionString, logger, maxPoolSize: 20 });
  await producer.migrate();
  let runner: Runner | undefined;

  async function work(deliver: Deliver, settings: GraphileConfig.WorkerOptions): Promise<void> {
    runner = await run({
      logger,
      noHandleSignals: true,
      crontab: "",
      taskList: { [QUEUE]: async (payload) => void (await deliver(payload as Message)) },
      preset: { worker: { connectionString, ...settings } },
    });
  }

  return {
    put: (message) => producer.addJob(QUEUE, asText(message)),
    putMany: (messages) => producer.addJobs(messages.map((it) => ({ identifier: QUEUE, payload: asText(it) }))),
    putForLater: (it) => producer.addJob(QUEUE, asText(it), { runAt: new Date(Date.now() + RETRY_SECONDS * 1000) }),
    deliverSideBySide: (deliver, concurrentJobs = WEBHOOK_CONNECTIONS) => work(deliver, { ...BATCHED, concurrentJobs }),
    deliverOneAtATime: (deliver) => work(deliver, ONE_AT_A_TIME),
    close: async () => runner?.stop(),
  };
});
