/**
 * The rows to show while some are selected: those held keep their places, with fresh contents where there are any.
 * Only rows that come after all of them are added, since those move nothing.
 */
export function holdRows<Row>(held: readonly Row[], latest: readonly Row[], keyOf: (row: Row) => string): Row[] {
  const fresh = new Map(latest.map((row) => [keyOf(row), row]));
  const heldKeys = new Set(held.map(keyOf));
  const lastHeld = latest.findLastIndex((row) => heldKeys.has(keyOf(row)));
  const following = lastHeld < 0 ? [] : latest.slice(lastHeld + 1);
  return [...held.map((row) => fresh.get(keyOf(row)) ?? row), ...following];
}
