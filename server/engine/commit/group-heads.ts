import { type Delivery, READERS, State } from "../messages/delivery.ts";
import { makeReady } from "../messages/make-ready.ts";
import type { Ledger, Page } from "./ledger.ts";
import { groupKey } from "./own-writes.ts";
import { deliveryQuery, type QueueKey } from "./query.ts";

const frontOfGroup = deliveryQuery<QueueKey & { side: number; group: string; limit: number }>(
  "front-of-group",
  { side: "int4", group: "text", limit: "int4" },
  `d.side = k.side and d.group_key = k."group" order by d.state, d.seq limit k."limit"`,
);

interface Group {
  member: Delivery;
  /** The plan's own view of the members that it changed. */
  current: Delivery[];
  storedChanged: number;
  mayLackHead: boolean;
}

function groupsOf(page: Page): Map<string, Group> {
  const groups = new Map<string, Group>();
  const groupOf = (member: Delivery): Group => {
    const key = groupKey(member);
    const group = groups.get(key) ?? { member, current: [], storedChanged: 0, mayLackHead: false };
    groups.set(key, group);
    return group;
  };
  for (const { stored, current } of page.rows.values()) {
    if (stored?.group) {
      const group = groupOf(stored);
      group.storedChanged++;
      group.mayLackHead ||= current?.group !== stored.group || current.state === State.blocked;
    }
    if (current?.group) {
      const group = groupOf(current);
      group.current.push(current);
      group.mayLackHead ||= current.state === State.blocked;
    }
  }
  return groups;
}

/** Whether nobody has begun on a group's head, so that an earlier member that has changed sides can go before it. */
function canYield({ side, state, data }: Delivery): boolean {
  return side === READERS ? state !== State.leased : state === State.timed && !data.passes;
}

/** Keeps the rule that exactly one delivery of each group on each side is not blocked. Members join blocked. */
export function appointGroupHeads(ledger: Ledger, page: Page): void {
  for (const [key, { member, current, storedChanged, mayLackHead }] of groupsOf(page)) {
    if (!mayLackHead) continue;
    const { tenantId, queueId, side } = member;
    const asked = { tenantId, queueId, side, group: member.group as string, limit: storedChanged + 1 };
    const stored = ledger.storedGroupSize(page, key) === storedChanged ? [] : ledger.read(frontOfGroup, asked);
    if (!stored) continue;
    const front = stored.find((delivery) => !ledger.changed(delivery));
    const members = front ? [front, ...current] : current;
    if (members.length === 0) continue;
    const earliest = members.reduce((first, other) => (first.seq < other.seq ? first : other));
    const head = members.find(({ state }) => state !== State.blocked);
    if (head && (head === earliest || !canYield(head))) continue;
    if (head) ledger.update(head, { state: State.blocked });
    makeReady(ledger, earliest);
  }
}
