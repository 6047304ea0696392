import type { Concern, Finding } from "../status/concern.ts";

export interface Incident {
  subjectId: number;
  seenAt: number;
  /** Null until the condition has lasted long enough. */
  firedAt: number | null;
  concern: Concern;
}

interface Review {
  incidents: Incident[];
  fired: Concern[];
  recovered: Concern[];
  changed: boolean;
}

/** One alert's incidents, given the objects for which its condition now holds. */
export function reviewIncidents(before: Incident[], holding: Finding[], forSeconds: number, now: number): Review {
  const ended = new Map(before.map((incident) => [incident.subjectId, incident]));
  const fired: Concern[] = [];
  const incidents = holding.map(({ subjectId, ...concern }) => {
    const incident = ended.get(subjectId) ?? { subjectId, seenAt: now, firedAt: null, concern };
    ended.delete(subjectId);
    if (incident.firedAt !== null || now - incident.seenAt < forSeconds * 1000) return incident;
    fired.push(concern);
    return { ...incident, firedAt: now, concern };
  });
  const recovered = [...ended.values()].flatMap(({ firedAt, concern }) => (firedAt === null ? [] : concern));
  return {
    incidents,
    fired,
    recovered,
    changed: fired.length > 0 || ended.size > 0 || incidents.length > before.length,
  };
}
