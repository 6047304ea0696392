import { RANK_SPAN, RANKS } from "./delivery.ts";

/**
 * Where to look for one side's ready deliveries: at most one place for each rank (priority), ascending. No ready
 * delivery of that rank is before that place, unless the lane has claimed it, and a rank with no cursor has none. So a
 * read never walks over the dead index entries of a drained backlog.
 */
export type Cursors = readonly number[];

/** Cursors from which a read finds every ready delivery. */
export const REWOUND: Cursors = Array.from({ length: RANKS }, (_, rank) => rank * RANK_SPAN);

export function rankOf(place: number): number {
  return Math.floor(place / RANK_SPAN);
}

/** Lower goes first. A FIFO queue ignores the rank, so changing a queue's order rewrites no delivery. */
export function turnOf(place: number, fifo: boolean): number {
  return fifo ? place % RANK_SPAN : place;
}

/** No delivery that the cursors lead to has an earlier turn than this. */
export function nextTurn(cursors: Cursors, fifo: boolean): number {
  return fifo ? Math.min(...cursors.map((place) => turnOf(place, true))) : (cursors[0] ?? Number.POSITIVE_INFINITY);
}

/** The cursors once everything with an earlier turn than `place` has been taken. */
export function advancedTo(cursors: Cursors, place: number, fifo: boolean): Cursors {
  if (fifo) return cursors.map((own) => Math.max(own, rankOf(own) * RANK_SPAN + turnOf(place, true)));
  return [place, ...cursors.filter((own) => rankOf(own) > rankOf(place))];
}

/** The cursors once a delivery at `place` is ready. */
export function including(cursors: Cursors, place: number): Cursors {
  const own = cursors.find((cursor) => rankOf(cursor) === rankOf(place));
  if (own !== undefined && own <= place) return cursors;
  return [...cursors.filter((cursor) => cursor !== own), place].sort((a, b) => a - b);
}
