import type { z } from "zod";
import { type Definition, keyOf } from "../../catalog/kinds.ts";
import { partnerOf, sendersOf } from "../../delivery/channels/find-channels.ts";
import { openBreakers } from "../../delivery/endpoints/open-breakers.ts";
import { explainTriggering, type TriggeringStatus } from "../../delivery/programs/explain-triggering.ts";
import type { Caller } from "../../engine/caller.ts";
import { type Delivery, READERS } from "../../engine/messages/delivery.ts";
import { type Message, MessageId } from "../../engine/messages/message.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { resolveName } from "../../engine/routing/resolve-name.ts";
import { rowsOf, type Statement } from "../../platform/database.ts";
import type { Viewer } from "../timeline/viewer.ts";
import { eventsOf, type Facts, type FullStory, type Story } from "./facts.ts";
import { targetsOf } from "./failure-reasons.ts";
import { findTwin } from "./find-twin.ts";
import { findAwaitedId, loadStory, visibleDeliveries } from "./load-awaited.ts";
import { triggersOf } from "./switched-off.ts";
import type { SettingsChange } from "./switches.ts";

/** How many waits are followed to another message, over all chains. */
const MAX_FOLLOWED = 20;
/** How far back in each object's changes the one that switched it off is looked for. */
const MAX_CHANGES = 50;

const VERBS = ["created", "updated", "started", "stopped"];

const changesOfSubjects: Statement = {
  name: "cause-changes",
  text: `select action, subject, (extract(epoch from at) * 1000)::float8 as at, actor->>'name' as by, after
    from unnest($2::text[], $3::text[]) k(kind, key), unnest($4::text[]) v(verb), lateral (
      select * from audit_entry where tenant_id = $1 and subject = k.key and action = k.kind || '.' || v.verb
      order by id desc limit ${MAX_CHANGES}) a
    order by id desc`,
};

type Queue = Definition<"queue">;

/** What the waits lead to. A chain ends at a message that is already on it, so it cannot be a circle. */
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
      const story = await loadStory(enginePool, this.#viewer, awaitedId);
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
  const queues = new Set(
    stories.flatMap((story) => [
      ...story.deliveries.flatMap(({ queueId }) => catalog.byId("queue", queueId) ?? []),
      ...story.events.flatMap(({ queue, manager }) => catalog.find("queue", queue, manager) ?? []),
      ...eventsOf(story, "actionFailed").flatMap(({ rule, manager }) =>
        targetsOf({ viewer }, rule)
          .map((address) => resolveName(catalog, manager, address))
          .flatMap((route) => (route.kind === "route" ? route.queue : [])),
      ),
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

async function changesOf(
  { services, catalog, scope }: Caller,
  viewer: Viewer,
  stories: Story[],
): Promise<SettingsChange[]> {
  const { queues, channels } = objectsOf(viewer, stories);
  const endpoints = stories.flatMap((story) =>
    eventsOf(story, "waiting").flatMap(({ endpoint }) => catalog.find("endpoint", endpoint) ?? []),
  );
  const objects = [
    ...new Set([...queues, ...channels, ...endpoints, ...queues.flatMap((queue) => triggersOf(catalog, queue))]),
  ];
  const keys = objects.map(({ kind, name, manager }) => keyOf(kind, name, manager));
  const values = [catalog.tenantId, objects.map(({ kind }) => kind), keys, VERBS];
  const changes = await rowsOf<SettingsChange>(services.enginePool, changesOfSubjects, values);
  // Who changes settings is no business of a token that is kept to some queues.
  return scope.allows("peek") ? changes : changes.map((change) => ({ ...change, by: undefined }));
}

async function breakersOf({ services, catalog, scope }: Caller, stories: Story[]): Promise<Map<string, string>> {
  if (!stories.some(({ deliveries }) => deliveries.some(({ state }) => state === "parked"))) return new Map();
  const open = await openBreakers(services, catalog);
  // The failure may be that of a message on a queue that the caller may not peek.
  return new Map(open.map(({ endpoint, cause }) => [endpoint.name, scope.allows("peek") ? cause : ""]));
}

/** `told` has the story of `message`, and then those of the messages that were made from it. */
export async function loadFacts(caller: Caller, viewer: Viewer, message: Message, told: FullStory[]): Promise<Facts> {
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
    breakers: await breakersOf(caller, all),
    twinId: viewer.queue(message.properties.queueId)
      ? await findTwin(services.enginePool, catalog.tenantId, message)
      : undefined,
  };
}
