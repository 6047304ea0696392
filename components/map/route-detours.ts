import { gap, nodeSize, type Point } from "./map-data.ts";

/** An edge that cannot run straight to the right. It crosses the columns within a strip that holds no node. */
export interface Detour {
  id: string;
  start: Point;
  end: Point;
  strip: { top: number; height: number };
}

/** Gives each detour a place of its own, from 0 to 1, among those that pass through the same space. */
function spread(detours: Detour[], spaceOf: (detour: Detour) => number): (detour: Detour) => number {
  const sharing = Map.groupBy(detours, spaceOf);
  return (detour) => {
    const all = sharing.get(spaceOf(detour)) ?? [];
    return (all.indexOf(detour) + 1) / (all.length + 1);
  };
}

/**
 * The corners of each detour. Lines that ran on top of each other would read as links that do not exist, so each has
 * its own tracks: it leaves in the left half of a gap between columns, and arrives in the right half.
 */
export function routeDetours(detours: Detour[]): Map<string, Point[]> {
  const leaving = spread(detours, ({ start }) => start.x);
  const crossing = spread(detours, ({ strip }) => strip.top);
  const arriving = spread(detours, ({ end }) => end.x);
  const arrowLength = 8;
  return new Map(
    detours.map((detour) => {
      const { id, start, end, strip } = detour;
      const out = start.x + (gap.x / 2) * leaving(detour);
      const y = strip.top + strip.height * crossing(detour);
      const back = end.x - arrowLength - (gap.x / 2 - arrowLength) * arriving(detour);
      return [id, [start, { x: out, y: start.y }, { x: out, y }, { x: back, y }, { x: back, y: end.y }, end]];
    }),
  );
}

export function exitOf({ x, y }: Point): Point {
  return { x: x + nodeSize.width, y: y + nodeSize.height / 2 };
}

export function entryOf({ x, y }: Point): Point {
  return { x, y: y + nodeSize.height / 2 };
}
