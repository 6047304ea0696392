import type { Catalog } from "../catalog/catalog.ts";
import { formatAddress } from "../catalog/names.ts";
import { MAX_HOPS } from "../messages/route-to.ts";
import { resolveName } from "../routing/resolve-name.ts";
import { patternCovers, type QueueName } from "../tenants/grants.ts";
import { partnerOf, sendersOf } from "./find-channels.ts";

interface End {
  queue: QueueName;
  /** Whether it goes to another tenant, or nowhere. */
  outside: boolean;
}

/** Where a message for `queue` ends, as far as this tenant's names and channels decide. */
function endsOf(catalog: Catalog, manager: string, queue: QueueName, seen = new Set<string>()): End[] {
  const visit = `${manager} ${formatAddress(queue)}`;
  if (seen.has(visit) || seen.size > MAX_HOPS * MAX_HOPS) return [{ queue, outside: false }];
  seen.add(visit);
  const route = resolveName(catalog, manager, formatAddress(queue));
  if (route.kind === "noRoute") return [{ queue, outside: queue.manager !== manager }];
  const { destination } = route;
  if (!destination) return [{ queue: route.queue, outside: false }];
  const partners = sendersOf(catalog, route.queue).flatMap((sender) => partnerOf(catalog, sender) ?? []);
  if (partners.length === 0) return [{ queue: destination, outside: true }];
  return partners.flatMap((partner) => endsOf(catalog, partner.manager, destination, seen));
}

/** What one credential lets a sender reach through one manager. */
export class Reach {
  readonly #catalog: Catalog;
  readonly #manager: string;
  readonly #patterns: string[];
  readonly #known = new Map<string, End[]>();

  constructor(catalog: Catalog, manager: string, patterns: string[]) {
    this.#catalog = catalog;
    this.#manager = manager;
    this.#patterns = patterns;
  }

  /** The list must have both the name and where it leads, so that an alias is no way round. */
  allowsPut(queue: QueueName): boolean {
    return this.#lists(queue) && this.#ends(queue).every((end) => this.#lists(end.queue));
  }

  /** Replies and reports may also go back out of the tenant, where the next receiver's credential decides. */
  allowsAnswer(queue: QueueName): boolean {
    return this.allowsPut(queue) || this.#ends(queue).every(({ outside }) => outside);
  }

  #lists(queue: QueueName): boolean {
    return this.#patterns.some((pattern) => patternCovers(pattern, queue));
  }

  #ends(queue: QueueName): End[] {
    const address = formatAddress(queue);
    const ends = this.#known.get(address) ?? endsOf(this.#catalog, this.#manager, queue);
    this.#known.set(address, ends);
    return ends;
  }
}
