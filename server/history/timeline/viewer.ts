import type { Catalog } from "../../catalog/catalog.ts";
import type { Kind } from "../../catalog/kinds.ts";
import { formatAddress, MAIN_MANAGER } from "../../catalog/names.ts";
import type { Scope } from "../../identity/tenants/scope.ts";

/** Names the objects that history refers to by id, as far as one caller may see them. */
export class Viewer {
  readonly catalog: Catalog;
  readonly #scope: Scope;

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

  /** Null if the caller may not peek it. */
  queue(id: number | undefined): { queue: string; manager: string } | null {
    const queue = id === undefined ? undefined : this.catalog.byId("queue", id);
    return queue && this.#scope.allows("peek", queue) ? { queue: queue.name, manager: queue.manager } : null;
  }

  /** For a sentence. */
  mention(id: number | undefined): string {
    const seen = this.queue(id);
    if (!seen) return "another queue";
    return `"${seen.manager === MAIN_MANAGER ? seen.queue : formatAddress({ name: seen.queue, manager: seen.manager })}"`;
  }
}
