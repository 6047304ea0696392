import type { Catalog } from "../../catalog/catalog.ts";
import { formatAddress } from "../../catalog/names.ts";
import { resolveName } from "../../engine/routing/resolve-name.ts";
import { patternCovers, type QueueName } from "../../identity/tenants/grants.ts";
import { partnerOf, sendersOf } from "./find-channels.ts";

/** Where a message goes, as far as this tenant's names and channels decide. */
interface Journey {
  managers: Set<string>;
  /** `outside`: in another tenant, or nowhere. */
  ends: { queue: QueueName; outside: boolean }[];
}

function journeyOf(catalog: Catalog, start: string, target: QueueName): Journey {
  const journey: Journey = { managers: new Set(), ends: [] };
  const stops = new Map([[`${start} ${formatAddress(target)}`, { manager: start, queue: target }]]);
  for (const { manager, queue } of stops.values()) {
    journey.managers.add(manager);
    const route = resolveName(catalog, manager, formatAddress(queue));
    if (route.kind === "noRoute") journey.ends.push({ queue, outside: queue.manager !== manager });
    else if (!route.destination) journey.ends.push({ queue: route.queue, outside: false });
    else {
      const next = sendersOf(catalog, route.queue).flatMap((sender) => partnerOf(catalog, sender)?.manager ?? []);
      if (next.length === 0) journey.ends.push({ queue: route.destination, outside: true });
      // Iterating a Map does not visit a key again when it is set again, so a loop of managers ends.
      for (const other of next)
        stops.set(`${other} ${formatAddress(route.destination)}`, { manager: other, queue: route.destination });
    }
  }
  return journey;
}

/** What one credential lets a sender reach through one manager. */
export class Reach {
  readonly #catalog: Catalog;
  readonly #manager: string;
  readonly #patterns: string[];
  readonly #known = new Map<string, Journey>();

  constructor(catalog: Catalog, manager: string, patterns: string[]) {
    this.#catalog = catalog;
    this.#manager = manager;
    this.#patterns = patterns;
  }

  /** The list must have both the name and where it leads, so that an alias is no way round. */
  allowsPut(queue: QueueName): boolean {
    return this.#lists(queue) && this.#journey(this.#manager, queue).ends.every((end) => this.#lists(end.queue));
  }

  /**
   * Any manager on a message's way may reply or report. From each, the answer must end in a listed queue, or leave the
   * tenant, where the next receiver's credential decides.
   */
  allowsAnswer(queue: QueueName, destination: QueueName): boolean {
    return this.#endsOfAnswer(queue, destination).every((end) => end.outside || this.#lists(end.queue));
  }

  /**
   * A sender alone decides that acknowledgements are made, so their queue must be listed even if it is in another
   * tenant. Otherwise they would travel on this tenant's credentials to wherever those reach.
   */
  allowsAcknowledging(queue: QueueName, destination: QueueName): boolean {
    return this.#lists(queue) && this.#endsOfAnswer(queue, destination).every((end) => this.#lists(end.queue));
  }

  #endsOfAnswer(queue: QueueName, destination: QueueName): Journey["ends"] {
    const { managers } = this.#journey(this.#manager, destination);
    return [...managers].flatMap((manager) => this.#journey(manager, queue).ends);
  }

  #lists(queue: QueueName): boolean {
    return this.#patterns.some((pattern) => patternCovers(pattern, queue));
  }

  #journey(manager: string, queue: QueueName): Journey {
    const key = `${manager} ${formatAddress(queue)}`;
    const journey = this.#known.get(key) ?? journeyOf(this.#catalog, manager, queue);
    this.#known.set(key, journey);
    return journey;
  }
}
