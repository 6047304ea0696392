export interface BatchItem {
  id: string;
  messageId: string;
  body: { n: number };
}

/** What a receiver of batches stores if it drops repeats by item id, as the manual tells it to. */
export class ItemStore {
  dropped = 0;
  readonly #byId = new Map<string, BatchItem>();

  take(item: BatchItem): void {
    if (this.#byId.has(item.id)) this.dropped++;
    else this.#byId.set(item.id, item);
  }

  get size(): number {
    return this.#byId.size;
  }

  /** `owed` are the ids of the messages that it must have. */
  faults(owed: string[]): string[] {
    const stored = Map.groupBy(this.#byId.values(), ({ messageId }) => messageId);
    const lacking = owed.filter((id) => !stored.has(id));
    const doubled = [...stored].flatMap(([id, items]) => (items.length > 1 ? id : []));
    return Object.entries({ lacks: lacking, "has twice": doubled }).flatMap(([what, ids]) =>
      ids.length > 0 ? `a receiver that drops repeats ${what} ${ids.length} messages, such as ${ids[0]}` : [],
    );
  }
}
