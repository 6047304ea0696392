export interface Stretch {
  start: number;
  end: number;
}

/** Positions are fractions of the waterfall's width. */
export interface TimeScale {
  place: (at: number) => number;
  gaps: { left: number; width: number; ms: number }[];
  ticks: { left: number; offsetMs: number }[];
}

const shortestGapMs = 1000;
const widestGap = 0.16;
const widthOfAllGaps = 0.5;
const tickSpacing = 0.2;

function roundStep(atLeast: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, atLeast)));
  return power * ([1, 2, 5].find((factor) => factor * power >= atLeast) ?? 10);
}

function lengthOf(stretches: Stretch[]): number {
  return stretches.reduce((sum, { start, end }) => sum + end - start, 0);
}

/** The stretches in which nothing runs, and which are long compared with the time that is not idle. */
function idleGaps(instants: number[], running: Stretch[]): Stretch[] {
  const busyUntil = new Map<number, number>();
  for (const { start, end } of running) busyUntil.set(start, Math.max(end, busyUntil.get(start) ?? end));
  let busy = Number.NEGATIVE_INFINITY;
  const idle = instants.flatMap((start, index) => {
    const end = instants[index + 1] ?? start;
    busy = Math.max(busy, busyUntil.get(start) ?? busy);
    return busy < end && end - start >= shortestGapMs ? [{ start, end }] : [];
  });
  const workMs = (instants.at(-1) ?? 0) - (instants[0] ?? 0) - lengthOf(idle);
  return idle.filter(({ start, end }) => end - start > workMs / 4);
}

/** Linear, except that each long idle gap takes one fixed width. It places the given instants, and only those. */
export function timeScale(given: number[], running: Stretch[]): TimeScale {
  const instants = [...new Set(given)].sort((a, b) => a - b);
  const [origin = 0] = instants;
  const gapEnds = new Set<number>();
  const idle = idleGaps(instants, running);
  for (const { end } of idle) gapEnds.add(end);
  const linearMs = (instants.at(-1) ?? 0) - origin - lengthOf(idle);
  const gapWidth = linearMs === 0 ? 1 / idle.length : Math.min(widestGap, widthOfAllGaps / idle.length);
  const perMs = linearMs === 0 ? 0 : (1 - gapWidth * idle.length) / linearMs;
  const step = perMs === 0 ? 1 : roundStep(tickSpacing / perMs);

  const places = new Map([[origin, 0]]);
  const gaps: TimeScale["gaps"] = [];
  const ticks = [{ left: 0, offsetMs: 0 }];
  const tick = (left: number, at: number): void => {
    const fits = left - (ticks.at(-1)?.left ?? 0) >= tickSpacing * 0.99 && left <= 1 - tickSpacing / 2;
    if (fits) ticks.push({ left, offsetMs: at - origin });
  };
  let [previous, left] = [origin, 0];
  for (const at of instants.slice(1)) {
    if (gapEnds.has(at)) {
      gaps.push({ left, width: gapWidth, ms: at - previous });
      left += gapWidth;
      tick(left, at);
    } else {
      // After a gap the offsets are large, and round ticks a few milliseconds apart would all read the same.
      const first = origin + Math.ceil((previous - origin) / step) * step;
      for (let round = first; round < at && round - origin < step * 50; round += step)
        tick(left + (round - previous) * perMs, round);
      left += (at - previous) * perMs;
    }
    places.set(at, Math.min(1, left));
    previous = at;
  }
  return { place: (at) => places.get(at) ?? 0, gaps, ticks };
}
