import type { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { triggersOn } from "../../catalog/watched-queue.ts";
import { partnerOf, sendersOf } from "../../delivery/channels/find-channels.ts";
import { explainTriggering, type TriggeringStatus } from "../../delivery/programs/explain-triggering.ts";
import { breakerKey } from "../../delivery/webhooks/breakers.ts";
import type { Caller } from "../../engine/caller.ts";
import { type Delivery, READERS } from "../../engine/messages/delivery.ts";
import { type Message, MessageId } from "../../engine/messages/message.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { resolveName } from "../../engine/routing/resolve-name.ts";
import { rowsOf, type Statement } from "../../platform/database.ts";
import type { Viewer } from "../timeline/viewer.ts";
import { calleeOf } from "./callee.ts";
import { eventsOf, type Facts, type FullStory, type Story } from "./facts.ts";
import { targetsOf } from "./failure-reasons.ts";
import { findTwin } from "./find-twin.ts";
import { findAwaitedId, loadStory, visibleDeliveries } from "./load-awaited.ts";
import { loadChanges } from "./load-changes.ts";
import type { SettingsChange } from "./switches.ts";

/** How many waits are followed to another message, over all chains. */
const MAX_FOLLOWED = 20;

interface CalleeState {
  id: number;
  key: string | null;
  cause: string;
  hangs: boolean | null;
}

/** Only a subscription's webhook has `failing_since`. */
const calleeStates: Statement = {
  name: "cause-callees",
  text: `select endpoint_id as id, breaker_key as key, breaker_cause as cause,
      failing_since is not null and failures->0->>'cause' = 'timeout' as hangs
    from endpoint_state where endpoint_id = any($1)`,
};

type Queue = Definition<"queue">;

/**
 * Loads the messages that a message waits for, then those that these wait for, and so on. A chain stops at a message
 * that it already has, so it cannot loop.
 */
class Chains {
  readonly awaited = new Map<Delivery, Story>();
  readonly triggering = new Map<number, z.infer<typeof TriggeringStatus>>();
  readonly #caller: Caller;
  readonly #viewer: Viewer;
  #followed = 0;

  constructor(caller: Caller, viewer: Viewer) {
    this.#caller = caller;
    this.#viewer = viewer;
  }

  async follow(
    { id, deliveries }: Story,
    states: ReadonlyMap<number, QueueState>,
    chain: string[] = [],
  ): Promise<void> {
    const { enginePool } = this.#caller.services;
    for (const delivery of deliveries) {
      if (this.#followed >= MAX_FOLLOWED) return;
      const awaitedId =
        (await findAwaitedId(enginePool, this.#viewer, delivery, states.get(delivery.queueId))) ??
        (await this.#lastTriggerMessage(delivery));
      if (!awaitedId) continue;
      this.#followed++;
      const story = await loadStory(enginePool, this.#viewer, awaitedId, delivery.data.subscription);
      if ([...chain, id].includes(story.id)) continue;
      this.awaited.set(delivery, story);
      await this.follow(story, states, [...chain, id]);
    }
  }

  async #lastTriggerMessage({ queueId, side, state }: Delivery): Promise<string | undefined> {
    const queue = this.#caller.catalog.byId("queue", queueId);
    if (side !== READERS || state !== "ready" || !queue?.settings.triggering || queue.settings.type !== "local")
      return undefined;
    const status = this.triggering.get(queueId) ?? (await explainTriggering(this.#caller, queue));
    this.triggering.set(queueId, status);
    return status.lastFired ? MessageId.parse(status.lastFired.triggerMessageId) : undefined;
  }
}

/** The queues that the stories touch or failed to put to, with their channels. */
function objectsOf(viewer: Viewer, stories: Story[]): { queues: Queue[]; channels: Definition<"channel">[] } {
  const { catalog } = viewer;
  const queuesAt = (manager: string, addresses: string[]): Queue[] =>
    addresses
      .map((address) => resolveName(catalog, manager, address))
      .flatMap((route) => (route.kind === "route" ? route.queue : []));
  const queues = new Set(
    stories.flatMap((story) => [
      ...story.deliveries.flatMap(({ queueId }) => catalog.byId("queue", queueId) ?? []),
      ...story.events.flatMap(({ queue, manager }) => catalog.find("queue", queue, manager) ?? []),
      ...eventsOf(story, "deadLettered").flatMap(({ subscription, manager }) => {
        const address = viewer.subscriptionNamed(subscription, manager)?.settings.queue;
        return queuesAt(manager, address ? [address] : []);
      }),
      ...eventsOf(story, "actionFailed").flatMap(({ rule, manager }) => queuesAt(manager, targetsOf({ viewer }, rule))),
    ]),
  );
  const senders = [...queues].flatMap((queue) => sendersOf(catalog, queue));
  return {
    queues: [...queues],
    channels: [...senders, ...senders.flatMap((sender) => partnerOf(catalog, sender) ?? [])],
  };
}

function statesOf({ services, catalog }: Caller, viewer: Viewer, stories: Story[]): Promise<Map<number, QueueState>> {
  const { queues, channels } = objectsOf(viewer, stories);
  return readStates(
    services.pool,
    catalog.tenantId,
    [...queues, ...channels].map(({ id }) => id),
  );
}

function changesOf(caller: Caller, viewer: Viewer, stories: Story[]): Promise<SettingsChange[]> {
  const { catalog } = caller;
  const { queues, channels } = objectsOf(viewer, stories);
  const callees = stories.flatMap((story) =>
    eventsOf(story, "waiting").flatMap((event) => calleeOf({ viewer }, event).object ?? []),
  );
  return loadChanges(caller, [...queues, ...channels, ...callees, ...queues.flatMap((it) => triggersOn(catalog, it))]);
}

/** The open breakers and the hanging webhooks, among the endpoints that these messages wait for. */
async function calleeFactsOf(
  { services, catalog, scope }: Caller,
  stories: Story[],
): Promise<Pick<Facts, "breakers" | "hanging">> {
  const ids = stories.flatMap(({ deliveries }) =>
    deliveries.flatMap((it) => (it.state === "parked" ? it.parkedOn : [])),
  );
  const rows = ids.length > 0 ? await rowsOf<CalleeState>(services.pool, calleeStates, [ids]) : [];
  const open = rows.filter(({ id, key }) => {
    const endpoint = catalog.endpoint(id);
    return endpoint && breakerKey(endpoint) === key;
  });
  return {
    // The failure may be that of a message on a queue that the caller may not peek.
    breakers: new Map(open.map(({ id, cause }) => [id, scope.allows("peek") ? cause : ""])),
    hanging: new Set(rows.filter(({ hangs }) => hangs).map(({ id }) => id)),
  };
}

/** `told` has the story of `message`, and then those of the messages that were made from it. */
export async function loadFacts(
  caller: Caller,
  viewer: Viewer,
  message: Message,
  told: FullStory[],
): Promise<Omit<Facts, "copies" | "misses" | "narrowed">> {
  const { services, catalog } = caller;
  const stories = told.map((story) => ({ ...story, deliveries: visibleDeliveries(viewer, story.deliveries) }));
  let states = await statesOf(caller, viewer, stories);
  const chains = new Chains(caller, viewer);
  for (const story of stories) await chains.follow(story, states);
  const { awaited, triggering } = chains;
  const all = [...stories, ...awaited.values()];
  if (awaited.size > 0) states = await statesOf(caller, viewer, all);
  return {
    ...{ viewer, stories, states, awaited, triggering, now: services.clock.now() },
    changes: await changesOf(caller, viewer, all),
    liveProcesses: states.values().some(({ holder }) => holder) ? await services.notices.liveProcesses() : new Set(),
    ...(await calleeFactsOf(caller, all)),
    twinId: viewer.queue(message.properties.queueId)
      ? await findTwin(services.enginePool, catalog.tenantId, message)
      : undefined,
  };
}
