/** What a reset did. A probe or another person may have closed the breaker first. */
export function breakerOutcome({ wasOpen }: { wasOpen: boolean }): string {
  return wasOpen ? "Breaker reset" : "The breaker had already closed";
}
