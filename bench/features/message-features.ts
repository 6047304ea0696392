import { createHmac } from "node:crypto";
import type { Outputs } from "../../client/index.ts";
import type { Feature, Trial } from "./feature.ts";
import { type Batch, expectCount, inParallel, orders, until } from "./user.ts";

const LARGE = "json.total > 100";
const SECRET = "the shop's signing secret";
/** The highest pace that a job takes, so that the work is timed and not the pacing. */
const UNPACED = { perSecond: 100_000 };

const fill = ({ user, queue, messages }: Trial): Promise<void> => user.putAll(queue, messages);
const isFull = ({ user, queue, size }: Trial): Promise<void> => user.tenant.expectDepth(queue, size);
const isEmpty = ({ user, queue }: Trial): Promise<void> => user.tenant.expectDepth(queue, 0);
const bodies = (messages: Batch): string[] => messages.map(({ body }) => body ?? "");

function putting(size: number, work: Feature["work"]): Feature {
  return { size, unit: "messages", work, check: isFull };
}

function onFullQueue(size: number, work: Feature["work"], check?: Feature["check"]): Feature {
  return { size, unit: "messages", prepare: fill, work, check };
}

/** A job that refills a queue whose messages have all been settled in that way. */
function restoring(settle: "ack" | "release", start: (trial: Trial) => Promise<Outputs["recovery"]["purge"]>): Feature {
  return {
    ...putting(500, async (trial) => finish(trial, await start(trial))),
    async prepare(trial: Trial): Promise<void> {
      await fill(trial);
      await trial.user.take(trial.queue, trial.size, settle);
      await isEmpty(trial);
    },
  };
}

async function finish({ user }: Trial, { job }: Outputs["recovery"]["purge"]): Promise<void> {
  if (job?.status !== "running") return;
  await until(`the ${job.kind}`, async () => (await user.api.recovery.job.query({ id: job.id })).status === "done");
}

async function sendSigned({ user, queue, messages }: Trial): Promise<void> {
  const { url } = await user.api.sources.get.query({ name: queue });
  const target = new URL(new URL(url).pathname, user.tenant.installation.url);
  await inParallel(bodies(messages), async (body) => {
    const headers = { "x-signature": createHmac("sha256", SECRET).update(body).digest("hex") };
    const response = await fetch(target, { method: "POST", headers, body });
    const answer = await response.text();
    if (!response.ok) throw new Error(`The source answered ${response.status}: ${answer}`);
  });
}

async function searchToEnd({ user, queue, size }: Trial): Promise<void> {
  let found = 0;
  let cursor: string | undefined;
  do {
    const page = await user.api.browsing.peek.query({ name: queue, filter: LARGE, cursor });
    found += page.messages.length;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  expectCount("large orders", found, Math.ceil(size / 10));
}

/** Leaves the messages on the transmission queue of a channel that calls the installation's own port. */
async function fillChannel({ user, queue: name, messages }: Trial): Promise<void> {
  const { channels, managers, queues } = user.api;
  await managers.put.mutate({ name });
  await queues.put.mutate({ name, manager: name });
  await channels.put.mutate({ name, manager: name, type: "receiver" });
  const { credential } = await channels.issueCredential.mutate({ name, manager: name, queues: ["*"] });
  await queues.put.mutate({ name, type: "transmission" });
  await channels.put.mutate({ name, type: "sender", transmissionQueue: name });
  await channels.pair.mutate({ name, url: user.tenant.installation.url, credential });
  await user.putAll(`${name}@${name}`, messages);
}

async function consumeAll({ user, queue, size }: Trial): Promise<void> {
  const done = new AbortController();
  let left = size;
  await user.consume(queue, () => --left === 0 && done.abort(), { concurrency: 100, signal: done.signal });
}

export const messageFeatures: Record<string, Feature> = {
  "Put, REST": putting(100, ({ user, queue, messages }) =>
    inParallel(bodies(messages), (body) => user.request("POST", `/v1/queues/${queue}/messages`, JSON.parse(body))),
  ),
  "Put, tRPC batches": putting(1000, fill),
  "Put, SDK send": putting(500, ({ user, queue, messages }) =>
    Promise.all(bodies(messages).map((body) => user.send(queue, body))),
  ),
  "Put, command line": putting(1000, ({ user, queue, messages }) =>
    user.run(["put", queue, "--lines"], bodies(messages).join("\n")),
  ),
  "Signed requests to a source": {
    ...putting(100, sendSigned),
    prepare: ({ user, queue }) => user.api.sources.put.mutate({ name: queue, queue, provider: "hmac", secret: SECRET }),
  },
  "Channel over HTTP": {
    ...onFullQueue(1000, async ({ user, queue }) => {
      await user.api.channels.start.mutate({ name: queue });
      await until("the channel", async () => (await user.tenant.depth(queue)) === 0);
    }),
    prepare: fillChannel,
    check: ({ user, queue, size }) => user.tenant.expectDepth(queue, size, queue),
  },
  "Receive, REST": onFullQueue(1000, ({ user, queue, size }) => user.take(queue, size, "ack"), isEmpty),
  "Receive, SDK consume": onFullQueue(500, consumeAll, isEmpty),
  "Receive, command line": onFullQueue(
    500,
    async ({ user, queue, size }) => {
      const printed = await user.run(["receive", queue, "--max", String(size)]);
      expectCount("different lines", new Set(printed.trim().split("\n")).size, size);
    },
    isEmpty,
  ),
  "Search by CEL": onFullQueue(1000, searchToEnd),
  "Dry run": onFullQueue(50, async ({ user, queue, size }) => {
    const { matched } = await user.api.rules.dryRun.mutate({ conditions: [LARGE], queue, last: size });
    expectCount("matches", matched, Math.ceil(size / 10));
  }),
  Replay: restoring("ack", ({ user, queue }) =>
    user.api.recovery.replay.mutate({ name: queue, from: new Date(performance.timeOrigin).toISOString(), ...UNPACED }),
  ),
  Redrive: restoring("release", ({ user, queue }) =>
    user.api.recovery.redriveQueue.mutate({ name: "SYSTEM.DEAD.LETTER", origin: queue, ...UNPACED }),
  ),
  Purge: onFullQueue(
    1000,
    async (trial) => finish(trial, await trial.user.api.recovery.purge.mutate({ name: trial.queue, ...UNPACED })),
    isEmpty,
  ),
  Erase: onFullQueue(200, ({ user, queue }) => user.api.recovery.erase.mutate({ correlationId: queue }), isEmpty),
  Timeline: {
    size: 50,
    unit: "releases, of two events each",
    async prepare({ user, queue, size }: Trial): Promise<void> {
      await user.api.queues.patch.mutate({ name: queue, backoutThreshold: size + 1 });
      await user.putAll(queue, orders(1));
      for (let done = 0; done < size; done++) await user.take(queue, 1, "release");
    },
    async work({ user, queue, size }: Trial): Promise<void> {
      const [message] = (await user.api.browsing.peek.query({ name: queue })).messages;
      const { events } = await user.api.tracing.timeline.query({ id: message?.id ?? "" });
      expectCount("releases", events.filter(({ type }) => type === "backedOut").length, size);
    },
  },
};
