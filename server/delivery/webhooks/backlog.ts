const RESERVATION_MS = 1000;
/** The lanes ask once a second while they have parked deliveries, so this much silence means that there are none. */
const SILENCE_MS = 2000;

/** What this process knows of the deliveries that are parked for one endpoint. */
export class Backlog {
  /** Whether the lanes would want to hear of room. */
  listening = false;
  #congestedUntil = 0;
  /** Oldest first. */
  #reservations: { left: number; until: number }[] = [];

  congested(now: number): boolean {
    return now < this.#congestedUntil;
  }

  congest(now: number): void {
    this.listening = true;
    this.#congestedUntil = now + SILENCE_MS;
  }

  /** The calls that were released and have not come yet. */
  expected(now: number): number {
    while (this.#reservations[0] && this.#reservations[0].until <= now) this.#reservations.shift();
    return this.#reservations.reduce((sum, { left }) => sum + left, 0);
  }

  reserve(count: number, now: number): void {
    this.listening = true;
    if (this.congested(now)) this.congest(now);
    if (count > 0) this.#reservations.push({ left: count, until: now + RESERVATION_MS });
  }

  arrive(): void {
    const oldest = this.#reservations[0];
    if (oldest && --oldest.left === 0) this.#reservations.shift();
  }

  cancelReservations(): void {
    this.#reservations = [];
  }
}
