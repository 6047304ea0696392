import type { Concern, Finding } from "../status/concern.ts";

export interface Incident {
  subjectId: number;
  seenAt: number;
  /** Null until the condition has lasted long enough. */
  firedAt: number | null;
  concern: Concern;
}

/** For an object whose condition no longer holds: it works again, has yet to show that, or is no longer watched. */
export type Outlook = "recovered" | "unproven" | "unwatched";

interface Review {
  incidents: Incident[];
  fired: Concern[];
  recovered: Concern[];
  changed: boolean;
}

/** One alert's incidents, given the objects for which its condition now holds. */
export function reviewIncidents(
  before: Incident[],
  holding: Finding[],
  outlookOf: (incident: Incident) => Outlook,
  forSeconds: number,
  now: number,
): Review {
  const others = new Map(before.map((incident) => [incident.subjectId, incident]));
  const fired: Concern[] = [];
  const held = holding.map(({ subjectId, ...concern }) => {
    const incident = others.get(subjectId) ?? { subjectId, seenAt: now, firedAt: null, concern };
    others.delete(subjectId);
    if (incident.firedAt !== null || now - incident.seenAt < forSeconds * 1000) return incident;
    fired.push(concern);
    return { ...incident, firedAt: now, concern };
  });
  const { recovered = [], unproven = [] } = Object.groupBy(
    others.values().filter(({ firedAt }) => firedAt !== null),
    outlookOf,
  );
  const incidents = [...held, ...unproven];
  return {
    incidents,
    fired,
    recovered: recovered.map(({ concern }) => concern),
    changed: fired.length > 0 || others.size > unproven.length || incidents.length > before.length,
  };
}
