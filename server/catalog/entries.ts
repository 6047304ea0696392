import { type Entry, type Index, type Kind, keyOf } from "./kinds.ts";

type Groups<Item> = Map<string, Map<string, Item>>;

/** Objects by kind and name, and by each index that has been asked for. A change costs the same however many there are. */
export class Entries<Item extends Entry> {
  readonly #byKind: Groups<Item> = new Map();
  readonly #indexes = new Map<Index, Groups<Item>>();

  get size(): number {
    return this.#byKind.values().reduce((count, items) => count + items.size, 0);
  }

  count(kind: Kind): number {
    return this.#byKind.get(kind)?.size ?? 0;
  }

  find(kind: Kind, key: string): Item | undefined {
    return this.#byKind.get(kind)?.get(key);
  }

  all(kind: Kind): Item[] {
    return [...(this.#byKind.get(kind)?.values() ?? [])];
  }

  group(index: Index, group: string): ReadonlyMap<string, Item> | undefined {
    let groups = this.#indexes.get(index);
    if (!groups) {
      groups = new Map();
      this.#indexes.set(index, groups);
      for (const item of this.all(index.kind)) {
        regroup(groups, keyOf(item.kind, item.name, item.manager), [], index.groupsOf(item), item);
      }
    }
    return groups.get(group);
  }

  /** Adds or replaces, or removes if there is no item. */
  set(kind: Kind, key: string, item: Item | undefined): void {
    const before = this.find(kind, key);
    regroup(this.#byKind, key, [kind], item ? [kind] : [], item);
    for (const [index, groups] of this.#indexes) {
      if (index.kind !== kind) continue;
      regroup(groups, key, before ? index.groupsOf(before) : [], item ? index.groupsOf(item) : [], item);
    }
  }
}

/** An item keeps its place in the groups that it stays in. */
function regroup<Item>(groups: Groups<Item>, key: string, from: string[], to: string[], item: Item | undefined): void {
  for (const name of from.length === 0 ? from : new Set(from).difference(new Set(to))) {
    const group = groups.get(name);
    group?.delete(key);
    if (group?.size === 0) groups.delete(name);
  }
  if (item) for (const name of to) groups.set(name, (groups.get(name) ?? new Map<string, Item>()).set(key, item));
}
