/**
 * Lets many callers share one read for each key. A caller gets a read that began after its call, and so sees all that
 * was true by then. Without it, every request in a flood would cost a query.
 */
export function sharedReads<Key, Value>(read: (key: Key) => Promise<Value>): (key: Key) => Promise<Value> {
  const running = new Map<Key, { ended: Promise<unknown>; next?: Promise<Value> }>();
  const begin = (key: Key): Promise<Value> => {
    const value = read(key);
    const end = (): void => void (running.get(key)?.next ?? running.delete(key));
    running.set(key, { ended: value.then(end, end) });
    return value;
  };
  return (key) => {
    const current = running.get(key);
    if (!current) return begin(key);
    current.next ??= current.ended.then(() => begin(key));
    return current.next;
  };
}
