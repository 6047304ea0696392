export type SlotLease = {
  processId: number;
  wanted: number;
  /** No other process may use these: the slots that it was given, or its calls under way if they are more. */
  held: number;
  /** Its place in line, which matters when there are more processes than slots. */
  since: number;
  until: number;
};

/** The slots that a process may use now: an even part, and what the others do not want, but none that they hold. */
export function divideSlots(limit: number, own: SlotLease, others: SlotLease[]): number {
  if (own.wanted === 0) return 0;
  const line = [own, ...others].sort((a, b) => a.since - b.since || a.processId - b.processId);
  let dealt = 0;
  let dealtToOthers = 0;
  for (let round = 0; round < limit; round++) {
    for (const lease of line) {
      if (dealt === limit || lease.wanted <= round) continue;
      dealt++;
      if (lease !== own) dealtToOthers++;
    }
  }
  const heldByOthers = others.reduce((sum, { held }) => sum + held, 0);
  return Math.max(0, limit - Math.max(dealtToOthers, heldByOthers));
}
