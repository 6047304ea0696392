import type { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import type { TriggeringStatus } from "../../delivery/programs/explain-triggering.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import type { MessageProperties } from "../../engine/messages/message.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import type { Copies } from "../timeline/tell-copies.ts";
import type { TimelineEvent } from "../timeline/timeline-event.ts";
import type { Hop } from "../timeline/trace-route.ts";
import type { Viewer } from "../timeline/viewer.ts";
import type { MessageOffer } from "./fix.ts";
import type { Miss } from "./miss-reasons.ts";
import type { SettingsChange } from "./switches.ts";

export type EventOf<Type extends TimelineEvent["type"]> = Extract<TimelineEvent, { type: Type }>;

/** One message, on the queues that the viewer may peek. */
export interface Story {
  /** In its public form. */
  id: string;
  events: TimelineEvent[];
  deliveries: Delivery[];
}

export interface FullStory extends Story {
  properties: MessageProperties;
  route: Hop[];
}

/** All that the causes are decided from. */
export interface Facts {
  viewer: Viewer;
  now: number;
  /** The message that was asked about, then those that were made from it. */
  stories: FullStory[];
  states: ReadonlyMap<number, QueueState>;
  /** The message that a delivery waits for: the one ahead of it, its command, or its queue's trigger message. */
  awaited: ReadonlyMap<Delivery, Story>;
  /** By the id of a queue. */
  triggering: ReadonlyMap<number, z.infer<typeof TriggeringStatus>>;
  /** The latest failure of each endpoint whose breaker is open, by its id. */
  breakers: ReadonlyMap<number, string>;
  /** The ids of the subscriptions whose webhook's last call had no answer in time. */
  hanging: ReadonlySet<number>;
  copies: Copies[];
  misses: Miss[];
  /** Only one subscription's or one customer's copies were asked about. */
  narrowed: boolean;
  liveProcesses: ReadonlySet<number>;
  /** Newest first. */
  changes: SettingsChange[];
  /** Another put of the same content as the first story's, at about the same time. */
  twinId: string | undefined;
}

/** A message on one queue, with what happened to it there. Each subscription's copy has stays of its own. */
export interface Stay {
  story: Story;
  queue: Definition<"queue">;
  subscription?: Definition<"subscription">;
  events: TimelineEvent[];
}

export function stayOn(story: Story, queue: Definition<"queue">, subscription?: Definition<"subscription">): Stay {
  const events = story.events.filter(
    (event) =>
      event.queue === queue.name && event.manager === queue.manager && event.subscription === subscription?.name,
  );
  return { story, queue, subscription, events };
}

/** The stay as it was when one of its events happened. */
export function stayBefore(stay: Stay, event: TimelineEvent): Stay {
  return { ...stay, events: stay.events.slice(0, stay.events.indexOf(event)) };
}

export function eventsOf<Type extends TimelineEvent["type"]>(
  { events }: Pick<Stay, "events">,
  ...types: Type[]
): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => types.includes(event.type as Type));
}

export function offerOn(type: MessageOffer["type"], { story, queue, subscription }: Stay): MessageOffer {
  return { type, id: story.id, queue: queue.name, manager: queue.manager, subscription: subscription?.name };
}
