import { addManagers, addSender, link, pair } from "../links.ts";
import { followedBy, type Incident, type Scene } from "./incident.ts";

/** The manager Q, with a queue `orders`. */
async function farManager({ world, q }: Scene): Promise<void> {
  await addManagers(world, { [q]: null });
  await world.queue("orders", { manager: q });
}

function sentAfter(setUp: (scene: Scene) => Promise<unknown>, message: object = {}): Incident["stage"] {
  return async (scene) => {
    await farManager(scene);
    await setUp(scene);
    return scene.putTo(`orders@${scene.q}`, { body: "order", ...message });
  };
}

const linked = ({ world, q }: Scene) => link(world, "main", q);
const drain = ({ world, q }: Scene) => world.drain("orders", q);
const waits = 'It waits on "Q" at the manager "main" because';

/** To the manager Q of another tenant, which may have a way back for its reports. */
function sentAbroad(queue: string, { trace = true, wayBack = true } = {}): Incident["stage"] {
  return async (scene) => {
    const { world, q } = scene;
    const far = await world.addTenant(q);
    await addManagers(far, { [q]: null });
    await far.queue("orders", { manager: q });
    await far.queue("BEYOND", { manager: q, type: "transmission" });
    await world.api.managers.patch.mutate({ name: "main", reportQueue: "reports", defaultTransmissionQueue: q });
    await pair([world, "main"], [far, q]);
    if (wayBack) await pair([far, q], [world, "main"]);
    return scene.putTo(queue.includes("@") ? queue : `${queue}@${q}`, { body: "order", trace });
  };
}

export const channelIncidents: Incident[] = [
  {
    way: "no channel serves its transmission queue",
    stage: sentAfter(({ world, q }) => world.queue(q, { type: "transmission" })),
    kind: "noChannel",
    sentence: `${waits} no sender channel serves that transmission queue.`,
    fixes: ["addChannel", "skip"],
    byHand: linked,
    consume: drain,
  },
  {
    way: "its channel is stopped",
    stage: sentAfter(async (scene) => scene.api.channels.stop.mutate(await linked(scene))),
    kind: "channelStopped",
    sentence: `${waits} the channel "main.Q" was stopped by test at TIME.`,
    fixes: ["startChannel", "skip"],
    consume: drain,
  },
  {
    way: "its channel's receiver is stopped",
    stage: sentAfter(async (scene) => scene.api.channels.stop.mutate({ ...(await linked(scene)), manager: scene.q })),
    kind: "channelStopped",
    sentence: `${waits} the receiver on "Q" of the channel "main.Q" was stopped by test at TIME.`,
    fixes: ["startChannel", "skip"],
    consume: drain,
  },
  {
    way: "its channel is unpaired",
    stage: sentAfter(({ world, q }) => addSender(world, "main", q)),
    kind: "channelUnpaired",
    sentence: `${waits} the channel "main.Q" is unpaired: it needs a receiver of its name on one other manager, or a URL and a credential.`,
    fixes: ["editChannel", "skip"],
    byHand: linked,
    consume: drain,
  },
  {
    way: "its channel waits for more messages",
    stage: sentAfter(async (scene) => {
      await linked(scene);
      await scene.world.queue(scene.q, { type: "transmission", triggering: { type: "depth", depth: 10 } });
    }),
    kind: "channelInactive",
    sentence: `${waits} the channel "main.Q" is inactive, and starts when 10 messages wait.`,
    fixes: ["startChannel", "skip"],
    consume: drain,
  },
  {
    way: "its channel's credential was revoked",
    async stage(scene) {
      const { world, q } = scene;
      const far = await world.addTenant(q);
      await addManagers(far, { [q]: null });
      const { receiver, issued } = await pair([world, "main"], [far, q], { shortRetries: 0, longRetries: 0 });
      await far.api.channels.revokeCredential.mutate({ ...receiver, id: issued.id });
      return scene.putTo(`orders@${q}`);
    },
    kind: "channelFailing",
    sentence: `${waits} the channel "main.Q" ran out of retries: the receiver answered 401; the channel credential is unknown or revoked; pair the sender with a new one.`,
    fixes: ["editChannel", "startChannel", "skip"],
    final: true,
  },
  {
    way: "it expired while its channel was stopped",
    stage: followedBy(
      sentAfter(async (scene) => scene.api.channels.stop.mutate(await linked(scene)), { ttlSeconds: 1 }),
      ({ world }) => world.advance(1),
    ),
    kind: "expired",
    sentence: 'It expired on "Q" because the channel "main.Q" was stopped by test at TIME.',
    fixes: ["startChannel", "redrive"],
    consume: drain,
  },
  {
    way: "its queue does not exist on the far manager",
    stage: sentAfter(async (scene) => {
      await linked(scene);
      await scene.api.queues.delete.mutate({ name: "orders", manager: scene.q });
    }),
    kind: "undeliverable",
    sentence: 'It was dead-lettered on arriving at "Q" because there is no queue "orders" on the manager "Q".',
    fixes: ["addQueue", "redrive"],
    byHand: farManager,
    consume: drain,
  },
  {
    way: "a remote queue led it to another manager",
    async stage(scene) {
      const { world, q } = scene;
      await farManager(scene);
      await linked(scene);
      await world.queue(`${q}.remote`, { type: "remote", remoteQueue: "orders", remoteManager: q });
      return scene.putTo(`${q}.remote`);
    },
    kind: "cameThrough",
    sentence: 'It came to "Q" through the remote queue "Q.remote".',
    fixes: ["editQueue"],
    final: true,
  },
  {
    way: "it went to another tenant untraced",
    stage: sentAbroad("orders", { trace: false, wayBack: false }),
    kind: "handedOver",
    sentence: 'It was handed by "main" to the manager "Q" for "orders@Q", and the rest of its timeline is there.',
    fixes: [],
    final: true,
  },
  {
    way: "another tenant has not reported it",
    stage: sentAbroad("orders", { wayBack: false }),
    kind: "unconfirmed",
    sentence:
      'It was handed by "main" to the manager "Q", from which no report has come back: it may not track, or its reports may have no way back.',
    fixes: [],
    final: true,
  },
  {
    way: "another tenant dead-lettered it",
    stage: sentAbroad("typo"),
    kind: "undeliverable",
    sentence: 'It was dead-lettered by the manager "Q", which could not put it on "typo@Q", and can be redriven there.',
    fixes: [],
    final: true,
  },
  {
    way: "it waits at another tenant's middle manager",
    stage: sentAbroad("orders@BEYOND"),
    kind: "heldElsewhere",
    sentence: 'It reached the manager "Q" at TIME, which has not reported sending it on to "orders@BEYOND".',
    fixes: [],
    final: true,
  },
  {
    way: "its acknowledgement was not asked for",
    stage: async (scene) => {
      const { world, q } = scene;
      for (const name of [q, `${q}.acks`]) await world.queue(name);
      const id = await scene.put({ body: "", replyTo: `${q}.acks`, acknowledge: ["delivery"] });
      await scene.api.recovery.purge.mutate({ name: q });
      return id;
    },
    kind: "notAcknowledged",
    sentence:
      "It was not acknowledged, because its sender did not ask to hear of its failure, or has heard of one already.",
    fixes: [],
    final: true,
  },
  {
    way: "its report has no way back",
    stage: sentAfter(
      (scene) => scene.api.managers.patch.mutate({ name: "main", reportQueue: "reports" }).then(() => linked(scene)),
      { trace: true },
    ),
    kind: "reportLost",
    sentence:
      'It made a report at "Q" that was dead-lettered because the manager "Q" has no transmission queue "main", and no default one, so it cannot reach "main".',
    fixes: ["openMessage"],
    final: true,
  },
];
