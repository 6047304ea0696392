import { followedBy, hooked, type Incident, type Scene } from "./incident.ts";

type Settings = NonNullable<Parameters<Scene["world"]["queue"]>[1]>;

const plain = (settings?: Settings) => (scene: Scene) => scene.world.queue(scene.q, settings).then(() => scene.put());
const drain = ({ world, q }: Scene) => world.drain(q);

/** Triggering whose process calls the scene's endpoint, or else is a program that needs a monitor. */
function triggered(triggering: Settings["triggering"], program?: "program", ...answers: number[]): Incident["stage"] {
  return async (scene) => {
    const { world, api, q } = scene;
    if (answers.length > 0) scene.answers = answers;
    if (program) await world.queue(`${q}.init`);
    else
      await api.endpoints.put.mutate({ name: q, url: `${world.receiver.url}/${q}`, retry: { delaysSeconds: [3600] } });
    await api.processes.put.mutate({ name: q, ...(program ? { program: "worker" } : { endpoint: q }) });
    return plain({ triggering: { process: q, initiationQueue: program && `${q}.init`, ...triggering } })(scene);
  };
}

/** The worker reads the queue only if its process was called, which is what a fix to triggering must bring about. */
async function workIfCalled(scene: Scene, calls = 1): Promise<void> {
  const { world, q } = scene;
  if (world.receiver.requests.filter(({ path }) => path === `/${q}`).length >= calls) await drain(scene);
}

async function release({ world, api, q }: Scene): Promise<void> {
  const receipts = (await world.receive(q)).map(({ receipt }) => receipt);
  await api.readers.release.mutate({ name: q, receipts });
}

export const readerIncidents: Incident[] = [
  {
    way: "nothing reads its queue",
    stage: plain(),
    kind: "noReader",
    sentence: 'It is ready for a reader on "Q": no trigger watches the queue, and no reader has ever asked.',
    fixes: ["addTrigger", "skip"],
    byHand: (scene) => scene.hook(),
  },
  {
    way: "its readers have gone away",
    async stage(scene) {
      await scene.world.queue(scene.q);
      await drain(scene);
      await scene.world.advance(6);
      return scene.put();
    },
    kind: "noReader",
    sentence: 'It is ready for a reader on "Q": no trigger watches the queue, and no reader has asked since TIME.',
    fixes: ["skip"],
    consume: drain,
  },
  {
    way: "receives are inhibited",
    stage: plain({ receiveEnabled: false }),
    kind: "receivesInhibited",
    sentence: 'It waits on "Q" because receives were inhibited by test at TIME.',
    fixes: ["allowReceives", "skip"],
    consume: drain,
  },
  {
    way: "a reader holds it",
    stage: followedBy(plain(), ({ world, q }) => world.receive(q, { leaseSeconds: 3600 })),
    kind: "leased",
    sentence: 'It was received from "Q" by test from 127.0.0.1, who has not acknowledged it and has it until TIME.',
    fixes: ["skip"],
    final: true,
  },
  {
    way: "another reader took it",
    stage: followedBy(plain(), drain),
    kind: "delivered",
    sentence: 'It was received from "Q" and acknowledged by test from 127.0.0.1.',
    fixes: ["replay"],
    final: true,
  },
  {
    way: "a lease ran out, and it was received again",
    stage: followedBy(plain(), async (scene) => {
      await scene.world.receive(scene.q, { leaseSeconds: 1 });
      await scene.world.advance(1);
      await drain(scene);
    }),
    kind: "receivedAgain",
    sentence:
      "It may have been processed more than once, because the lease of test from 127.0.0.1 ran out without an ack, and test from 127.0.0.1 then received it.",
    fixes: [],
    final: true,
  },
  {
    way: "it was backed out too often",
    stage: followedBy(plain({ backoutThreshold: 1 }), release),
    kind: "backedOut",
    sentence: 'It was dead-lettered from "Q" because its reader, test from 127.0.0.1, released it (backout 1).',
    fixes: ["redrive"],
    consume: drain,
  },
  {
    way: "it failed again in a dead-letter queue",
    async stage(scene) {
      const { api, world, q } = scene;
      await api.managers.put.mutate({ name: q });
      const queue = "SYSTEM.DEAD.LETTER";
      await scene.hook({ name: q, queue, manager: q, endpoint: { retry: { delaysSeconds: [] } } }, 500, 200);
      const { ids } = await api.queues.send.mutate({ name: queue, manager: q, messages: [{ body: "" }] });
      await world.runUntilIdle();
      return ids[0] as string;
    },
    kind: "callFailed",
    sentence: 'It is stuck in the dead-letter queue "SYSTEM.DEAD.LETTER" because the endpoint "Q" answered 500.',
    fixes: ["editEndpoint", "retry"],
  },
  {
    way: "an alias led it to another queue",
    async stage(scene) {
      await hooked({})(scene);
      await scene.world.queue(`${scene.q}.alias`, { type: "alias", target: scene.q });
      return scene.putTo(`${scene.q}.alias`, "aliased");
    },
    kind: "cameThrough",
    sentence: 'It came to "Q" through the alias "Q.alias".',
    fixes: ["editQueue"],
    final: true,
  },
  {
    way: "triggering is disabled",
    stage: triggered({ enabled: false }),
    kind: "notFired",
    sentence:
      'It waits on "Q", where triggering has started nothing for it, because triggering was disabled by test at TIME.',
    fixes: ["enableTriggering", "skip"],
    consume: workIfCalled,
  },
  {
    way: "its priority does not count for triggering",
    stage: triggered({ minPriority: 5 }),
    kind: "notFired",
    sentence:
      'It waits on "Q", where triggering has started nothing for it, because its priority, 3, is below the 5 that triggering counts.',
    fixes: ["editTriggering", "skip"],
    byHand: ({ api, q }) => api.queues.patch.mutate({ name: q, triggering: { minPriority: 0 } }),
    consume: workIfCalled,
  },
  {
    way: "too few messages wait for triggering",
    stage: triggered({ type: "depth", depth: 5 }),
    kind: "notFired",
    sentence:
      'It waits on "Q", where triggering has started nothing for it, because too few messages wait (1 waiting; it fires at 5).',
    fixes: ["editTriggering", "skip"],
    final: true,
  },
  {
    way: "triggering names no process",
    stage: triggered({ process: null }),
    kind: "notFired",
    sentence: 'It waits on "Q", where triggering has started nothing for it, because its triggering names no process.',
    fixes: ["editTriggering", "skip"],
    byHand: ({ api, q }) => api.queues.patch.mutate({ name: q, triggering: { process: q } }),
    consume: workIfCalled,
  },
  {
    way: "triggering has no monitor",
    stage: triggered({}, "program"),
    kind: "noMonitor",
    sentence:
      'It waits on "Q", where triggering has started nothing for it, because no monitor has the initiation queue "Q.init" open.',
    fixes: ["startMonitor", "skip"],
    final: true,
  },
  {
    way: "triggering fired, and nothing read the queue",
    stage: triggered({ type: "depth" }),
    kind: "alreadyFired",
    sentence: 'It waits on "Q", whose triggering fired at TIME, but no reader has taken it.',
    fixes: ["armTriggering", "skip"],
    consume: (scene) => workIfCalled(scene, 2),
  },
  {
    way: "triggering fired, and its process fails",
    stage: triggered({}, undefined, 500, 200),
    kind: "callFailed",
    sentence:
      'It waits on "Q", whose triggering fired at TIME with a trigger message, which waits until TIME for its next try because the endpoint "Q" answered 500.',
    fixes: ["editEndpoint", "retry", "skip"],
    consume: (scene) => workIfCalled(scene, 2),
  },
];
