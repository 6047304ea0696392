import type { Delivery, Side } from "../messages/delivery.ts";
import { DELIVERY_COLUMNS, LANE, READERS, STATE_CODES } from "../messages/delivery.ts";
import { awaitsCommand } from "../messages/delivery-data.ts";
import { makeReady } from "../messages/make-ready.ts";
import type { QueueState } from "../messages/queue-state.ts";
import { awaitsEarlierMessages, awaitsReview } from "../messages/queue-state.ts";
import { groupKey } from "./own-writes.ts";
import type { Plan } from "./plan.ts";
import type { Query, QueueKey } from "./query.ts";
import { deliveryQuery, query } from "./query.ts";
import type { QueuePlan } from "./queue-plan.ts";

type GroupKey = QueueKey & { side: number; group: string; limit: number };

const GROUP_FIELDS = { side: "int4", group: "text", limit: "int4" } as const;
const IN_GROUP = `d.side = k.side and d.group_key = k."group"`;

function frontQuery(name: string, condition: string): Query<GroupKey, Delivery> {
  return deliveryQuery(name, GROUP_FIELDS, `${IN_GROUP} ${condition} order by d.state, d.seq limit k."limit"`);
}

const frontOfGroup = frontQuery("front-of-group", "");
const frontWithoutShadows = frontQuery("front-without-shadows", "and d.data->'shadow' is null");

const MEMBERS = `select ${DELIVERY_COLUMNS} from delivery d where d.tenant_id = k.tenant_id and d.queue_id = k.queue_id and ${IN_GROUP}`;

/** The head and all its followers, however many, and then the first of the blocked. */
const frontWithFollowers = query<GroupKey, Delivery>(
  "front-with-followers",
  GROUP_FIELDS,
  `(${MEMBERS} and d.state < ${STATE_CODES.blocked} offset 0) union all
   (${MEMBERS} and d.state = ${STATE_CODES.blocked} order by d.state, d.seq limit k."limit")`,
);

/** What a plan has done to one group on one side. */
interface Group {
  member: Delivery;
  /** The plan's own view of the members that it changed. */
  current: Delivery[];
  storedChanged: number;
  /** A member has joined or left, or the head's command may have ended, so the group may need another head. */
  reshaped: boolean;
}

function groupsOf({ rows }: QueuePlan): Map<string, Group> {
  const groups = new Map<string, Group>();
  const groupOf = (member: Delivery): Group => {
    const key = groupKey(member);
    const group = groups.get(key) ?? { member, current: [], storedChanged: 0, reshaped: false };
    groups.set(key, group);
    return group;
  };
  for (const { stored, current } of rows.values()) {
    if (stored?.group) {
      const group = groupOf(stored);
      group.storedChanged++;
      group.reshaped ||=
        current?.group !== stored.group || current.data.shadow !== stored.data.shadow || awaitsCommand(stored.data);
    }
    if (current?.group) {
      const group = groupOf(current);
      group.current.push(current);
      group.reshaped ||= current.state === "blocked";
    }
  }
  return groups;
}

/**
 * Enough of a group's members on one side to include its head and the first `earliest` members. Undefined if they have
 * yet to be read, which makes this run of the plan a rehearsal.
 */
function frontMembers(
  plan: Plan,
  member: Delivery,
  changes: Group | undefined,
  front = frontOfGroup,
  earliest = 1,
): Delivery[] | undefined {
  const { tenantId, queueId, side } = member;
  const { current = [], storedChanged = 0 } = changes ?? {};
  const before = plan.storedState({ tenantId, id: queueId });
  if (before && plan.context.ownWrites.groupSize(before, groupKey(member)) === storedChanged) return current;
  const key = { tenantId, queueId, side, group: member.group as string, limit: storedChanged + earliest + 1 };
  const stored = plan.read(side === READERS && before?.following ? frontWithFollowers : front, key);
  return stored && [...stored.filter((delivery) => !plan.changed(delivery)), ...current];
}

/**
 * Gives a function that lists the next `count` members of a head's group, in order, as the plan has left them so far.
 * It lists none if the head is about to give way to an earlier member.
 */
export function nextInGroups(plan: Plan, queue: QueuePlan, count: number): (head: Delivery) => Delivery[] {
  const groups = groupsOf(queue);
  return (head) => {
    const members = frontMembers(plan, head, groups.get(groupKey(head)), frontOfGroup, count) ?? [];
    const [first, ...next] = members.toSorted((a, b) => a.seq - b.seq);
    return first?.seq === head.seq ? next.slice(0, count) : [];
  };
}

function across(member: Delivery): Delivery {
  return { ...member, side: member.side === LANE ? READERS : LANE };
}

/**
 * A head that is leased or in transit, waits for a command, or has begun on a serialized queue, stays the head until it
 * ends, even if an earlier member appears.
 */
function keepsItsTurn({ head }: QueueState, { state, side, seq, data }: Delivery): boolean {
  return state === "leased" || state === "inTransit" || awaitsCommand(data) || (side === LANE && seq === head);
}

/**
 * Keeps the rule that exactly one delivery of each group on each side is not blocked, and that it is the earliest. New
 * members start blocked. Followers are leased along with the head, and a follower that is left as the earliest member
 * counts as the head.
 */
export function appointGroupHeads(plan: Plan, queue: QueuePlan): void {
  const groups = groupsOf(queue);
  for (const group of groups.values()) {
    const members = group.reshaped ? frontMembers(plan, group.member, group) : undefined;
    if (!members?.length) continue;
    const earliest = members.reduce((first, other) => (first.seq < other.seq ? first : other));
    const head = members.find(({ state, data }) => state !== "blocked" && !data.follows);
    if (head === earliest || earliest.data.follows) continue;
    if (head && keepsItsTurn(queue.state, head)) {
      // The head must do nothing more ahead of the earlier member, so it waits for its command and then gives way.
      const aheadOfTurn = head.state === "ready" && head.seq !== queue.state.head;
      if (aheadOfTurn && awaitsCommand(head.data)) plan.update(head, { state: "awaitingCommand" });
      continue;
    }
    // `retryAt` can be dropped: the actions keep their own times, so the next pass makes the delivery wait again.
    if (head) plan.update(head, { state: "blocked", data: { ...head.data, retryAt: undefined } });
    makeReady(plan, earliest);
  }
  // A deferred head waits for a member on the other side, which may now have changed sides or left. So the head is made
  // ready, and whoever takes it checks the order again.
  const appointed = queue.state.deferred > 0 ? groupsOf(queue) : undefined;
  for (const { member, reshaped } of appointed ? groups.values() : []) {
    const other = across(member);
    const members = reshaped ? frontMembers(plan, other, appointed?.get(groupKey(other))) : undefined;
    const deferred = members?.find(({ state }) => state === "deferred");
    if (deferred) makeReady(plan, deferred);
  }
}

/**
 * Filters ready deliveries that are about to be taken. After a change of triggers a group can have members on both
 * sides, and a delivery that would overtake an earlier member is deferred and left out.
 */
export function keepGroupOrder(plan: Plan, queue: QueuePlan, side: Side, taken: Delivery[]): Delivery[] {
  const { state } = queue;
  const returning = !state.retrieving && state.withLane + (queue.stored?.state.withLane ?? 0) > 0;
  const mayOvertake = side === LANE ? awaitsEarlierMessages(state) : returning;
  if (!mayOvertake) return taken;
  const groups = groupsOf(queue);
  return taken.filter((delivery) => {
    if (!delivery.group || (side === LANE && delivery.seq === state.head)) return true;
    const other = across(delivery);
    const comesOver = ({ data }: Delivery): boolean =>
      side === LANE ? awaitsReview(state, delivery.seq) || (state.retrieving && !data.unmatched) : !data.shadow;
    const front = side === LANE ? frontOfGroup : frontWithoutShadows;
    const members = frontMembers(plan, other, groups.get(groupKey(other)), front);
    // A member that changed sides in this very commit is not its group's head yet, so the plan's own changes count too.
    const ahead = [...(members?.filter(comesOver) ?? []), ...(groups.get(groupKey(delivery))?.current ?? [])];
    if (!ahead.some(({ seq }) => seq < delivery.seq)) return true;
    plan.update(delivery, { state: "deferred" });
    return false;
  });
}
