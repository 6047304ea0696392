export type SlotLease = {
  processId: number;
  wanted: number;
  /**
   * Slots that no other process may use: those that this process was given, or its calls under way if they are more.
   */
  held: number;
  /** When the process joined the line for slots, which matters when there are more processes than slots. */
  since: number;
  until: number;
};

/**
 * The slots that a process may use now: an even share, plus those that the others do not want, but never any that the
 * others still hold.
 */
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
