import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition, Kind } from "../../catalog/kinds.ts";
import { addressFrom, formatAddress, MAIN_MANAGER } from "../../catalog/names.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { withoutSubscriptionName } from "../search/dead-letter-cause.ts";
import { topicOf } from "../search/find-subscriptions.ts";
import type { Place, TimelineEvent } from "./timeline-event.ts";

/** Names the objects that history refers to by id, as far as one caller may see them. */
export class Viewer {
  readonly catalog: Catalog;
  readonly #scope: Scope;
  readonly #named = new Map<string, Definition<"queue">>();
  readonly #subscriptions = new Map<string, Definition<"subscription">>();

  constructor(catalog: Catalog, scope: Scope) {
    this.catalog = catalog;
    this.#scope = scope;
  }

  name(kind: Kind, id: number): string {
    return this.catalog.byId(kind, id)?.name ?? "";
  }

  action({ trigger, rule }: { trigger?: number; rule?: number }): { trigger: string | null; rule: string | null } {
    return { trigger: trigger ? this.name("trigger", trigger) : null, rule: rule ? this.name("rule", rule) : null };
  }

  /** Calls the event's trigger NAME@MANAGER if it watches from another manager, where its name alone could mean another. */
  qualifyTrigger(event: TimelineEvent, triggerId: number | undefined): TimelineEvent {
    const trigger = triggerId === undefined ? undefined : this.catalog.byId("trigger", triggerId);
    return trigger && "trigger" in event ? { ...event, trigger: addressFrom(event.manager, trigger) } : event;
  }

  /** Null if the caller may not peek it. */
  queue(id: number | undefined): Pick<Place, "queue" | "manager" | "topic"> | null {
    const queue = id === undefined ? undefined : this.catalog.byId("queue", id);
    if (!queue || !this.mayPeek(queue)) return null;
    this.#named.set(formatAddress(queue), queue);
    return { queue: queue.name, manager: queue.manager, ...(queue.settings.type === "topic" && { topic: true }) };
  }

  /** A queue that this viewer has named. Unlike the catalog, it finds one that has since been deleted. */
  queueNamed(name: string, manager: string): Definition<"queue"> | undefined {
    return this.#named.get(formatAddress({ name, manager }));
  }

  /** Undefined if the caller may not peek its topic. */
  subscription(id: number | undefined): Definition<"subscription"> | undefined {
    const subscription = id === undefined ? undefined : this.catalog.byId("subscription", id);
    if (!subscription || !this.mayPeek(topicOf(subscription))) return undefined;
    this.#subscriptions.set(formatAddress(subscription), subscription);
    return subscription;
  }

  /** Like `queueNamed`. */
  subscriptionNamed(name: string | undefined, manager: string): Definition<"subscription"> | undefined {
    return name === undefined ? undefined : this.#subscriptions.get(formatAddress({ name, manager }));
  }

  /** Where an event happened. Null if the caller may not peek the queue. */
  place(queueId: number, subscriptionId?: number): Omit<Place, "messageId"> | null {
    const queue = this.queue(queueId);
    return queue && { ...queue, subscription: this.subscription(subscriptionId)?.name };
  }

  /** A copy's dead letter names neither its topic nor its subscription to a caller who may not peek the topic. */
  delivery(delivery: Delivery): Delivery {
    const letter = delivery.data.deadLetter;
    if (letter?.subscription === undefined || this.subscription(letter.subscription)) return delivery;
    const deadLetter = {
      ...letter,
      queueId: 0,
      subscription: undefined,
      detail: withoutSubscriptionName(letter.detail),
    };
    return { ...delivery, data: { ...delivery.data, deadLetter } };
  }

  mayPeek(queue: QueueName): boolean {
    return this.#scope.allows("peek", queue);
  }

  /** Those of the aliases and remote queues that the caller may peek. */
  via(ids: number[] | undefined): { type: "alias" | "remote"; name: string }[] | undefined {
    const seen = ids?.flatMap((id) => this.catalog.byId("queue", id) ?? []).filter((queue) => this.mayPeek(queue));
    return seen?.map(({ name, settings }) => ({ type: settings.type === "remote" ? "remote" : "alias", name }));
  }

  /** The queue's name for use in a sentence, or "another queue" if the caller may not peek it. */
  mention(id: number | undefined): string {
    const seen = this.queue(id);
    return seen ? `"${addressFrom(MAIN_MANAGER, { name: seen.queue, manager: seen.manager })}"` : "another queue";
  }
}
