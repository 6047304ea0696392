/** A time in words, by the clocks of a zone. The zone's short name tells apart the two hours that repeat. */
export function formatInZone(at: string | number, timeZone: string): string {
  const date = { weekday: "long", day: "numeric", month: "long", year: "numeric" } as const;
  const time = { hour: "2-digit", minute: "2-digit", timeZoneName: "short" } as const;
  return new Date(at).toLocaleString("en-GB", { ...date, ...time, timeZone });
}
