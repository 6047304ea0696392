import { followedBy, type Incident, type Scene } from "./incident.ts";

async function forwarded(scene: Scene, target: Parameters<Scene["world"]["queue"]>[1] | "missing"): Promise<string> {
  if (target !== "missing") await scene.world.queue(`${scene.q}.out`, target);
  await scene.act({ type: "forward", queues: [`${scene.q}.out`] });
  return scene.put();
}
const drainForward = ({ world, q }: Scene) => world.drain(`${q}.out`);

async function commanded(scene: Scene): Promise<string> {
  const initiationQueue = `${scene.q}.init`;
  await scene.world.queue(initiationQueue);
  await scene.act({ type: "command", initiationQueue, program: "my program", retry: { delaysSeconds: [3600] } });
  return scene.put();
}
const runCommand = (scene: Scene) => scene.runProgram(`${scene.q}.init`, 0);

export const actionIncidents: Incident[] = [
  {
    way: "its forward's queue is inhibited",
    stage: (scene) => forwarded(scene, { putEnabled: false }),
    kind: "putRefused",
    sentence:
      'It waits until TIME for its next try because the action of the rule "Q" failed: puts to "Q.out" are inhibited.',
    fixes: ["allowPuts", "editRule", "retry", "skip"],
    consume: drainForward,
  },
  {
    way: "its forward's queue is full",
    stage: (scene) => forwarded(scene, { maxDepth: 0 }),
    kind: "putRefused",
    sentence:
      'It waits until TIME for its next try because the action of the rule "Q" failed: the queue "Q.out" is full: it holds 0 of at most 0 messages.',
    fixes: ["editQueue", "editRule", "retry", "skip"],
    byHand: ({ world, q }) => world.queue(`${q}.out`),
    consume: drainForward,
  },
  {
    way: "its forward's queue does not exist",
    stage: (scene) => forwarded(scene, "missing"),
    kind: "putRefused",
    sentence:
      'It waits until TIME for its next try because the action of the rule "Q" failed: there is no queue "Q.out".',
    fixes: ["addQueue", "editRule", "retry", "skip"],
    byHand: ({ world, q }) => world.queue(`${q}.out`),
    consume: drainForward,
  },
  {
    way: "its forward is held further on",
    stage: (scene) => scene.hook({ queue: `${scene.q}.out`, enabled: false }).then(() => forwarded(scene, {})),
    kind: "triggerDisabled",
    sentence: 'Its forward waits on "Q.out" because the trigger "Q.out" was disabled by test at TIME.',
    fixes: ["enableTrigger", "skip"],
  },
  {
    way: "it was forwarded in a loop",
    stage: (scene) => scene.act({ type: "forward", queues: [scene.q] }).then(() => scene.put()),
    kind: "loop",
    sentence: 'It was dead-lettered from "Q" because it has made 30 hops, so it is taken to be in a loop.',
    fixes: ["editRule", "redrive"],
    final: true,
  },
  {
    way: "nobody reads its reply",
    async stage(scene) {
      const { api, world, q } = scene;
      await scene.hook();
      await world.queue(`${q}.out`);
      await api.rules.patch.mutate({ name: q, action: { type: "webhook", endpoint: q, reply: true } });
      return scene.put({ body: "", replyTo: `${q}.out` });
    },
    kind: "noReader",
    sentence: 'Its reply is ready for a reader on "Q.out": no trigger watches the queue, and no reader has ever asked.',
    fixes: ["addTrigger", "skip"],
    consume: drainForward,
  },
  {
    way: "it named no queue for its reply",
    async stage(scene) {
      await scene.hook();
      await scene.api.rules.patch.mutate({
        name: scene.q,
        action: { type: "webhook", endpoint: scene.q, reply: true },
      });
      return scene.put();
    },
    kind: "noReplyTo",
    sentence: 'It got no reply from the rule "Q", because it was put with no replyTo.',
    fixes: [],
    final: true,
  },
  {
    way: "its command has no monitor",
    stage: commanded,
    kind: "noMonitor",
    sentence: 'It waits for its command, which waits because no monitor has the initiation queue "Q.init" open.',
    fixes: ["startMonitor", "skip"],
    consume: runCommand,
  },
  {
    way: "it is a command whose message was purged",
    async stage(scene) {
      const { api, q } = scene;
      const id = await commanded(scene);
      await api.recovery.purge.mutate({ name: q });
      return (await api.tracing.timeline.query({ id })).related[0]?.id as string;
    },
    kind: "left",
    sentence: 'It left "Q.init": discarded, since the message that it was to be run for no longer needs it.',
    fixes: [],
    final: true,
  },
  {
    way: "its command's program failed",
    stage: followedBy(commanded, (scene) => scene.runProgram(`${scene.q}.init`, 3)),
    kind: "programFailed",
    sentence:
      'It waits for its command, which waits until TIME for its next try because "my program" exited with code 3 on box.',
    fixes: ["retry", "skip"],
    consume: runCommand,
  },
];
